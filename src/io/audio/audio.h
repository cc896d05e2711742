/* WAV and FLAC: samples as (frames) or (frames, channels), as scipy.io.wavfile gives them. */
#ifndef TENSQ_IO_AUDIO_AUDIO_H
#define TENSQ_IO_AUDIO_AUDIO_H

#include "io/format.h"

/* The key of the metadata that has the frames in a second. */
#define AUDIO_RATE "rate"

/* The functions of struct format. */
bool audio_read(struct input *input, struct data *data, struct error *err);
bool audio_write(struct output *output, const struct result *result, const struct writing *writing,
                 struct error *err);

#endif
