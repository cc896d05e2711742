/* What the plug-in for audio exports. */
#ifndef TENSQ_IO_AUDIO_LIBSNDFILE_CALLS_H
#define TENSQ_IO_AUDIO_LIBSNDFILE_CALLS_H

#include "io/input.h"

struct sndfile_calls {
    /* The input is no pipe, and begins as WAV or FLAC does. */
    bool (*read)(struct input *input, struct data *data, struct error *err);
};

#endif
