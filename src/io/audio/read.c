/* libsndfile knows many more formats, and is shown only these two. */
#include "base/spelling.h"
#include "io/audio/audio.h"
#include "io/audio/libsndfile/calls.h"
#include "io/plugin.h"
#include "io/stored.h"

bool audio_read(struct input *input, struct data *data, struct error *err)
{
    char magic[sizeof "RIFF"] = "";
    if (!input_spool(input, SHORT_PIPE_SIZE, err) ||
        !input_peek(input, 0, magic, sizeof magic - 1, &(size_t){0}, err))
        return false;
    if (!spelling_is_among(magic, "RIFF RIFX RF64 fLaC"))
        return error_set(err, "%s: truncated, or neither WAV nor FLAC", input->name);
    const struct sndfile_calls *calls = plugin_load(PLUGIN_SNDFILE, input->name, err);
    return calls && calls->read(input, data, err);
}
