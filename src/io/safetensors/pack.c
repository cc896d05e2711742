/* A run may end within a pair, so the sink takes them in order. */
#include "io/safetensors/pack.h"

#include "io/stored.h"

struct packer {
    struct sink sink;
    struct output *output;
    uint8_t waiting; /* the last element, if their number so far is odd */
};

static bool pack_run(struct sink *sink, int64_t first, const void *bytes, size_t size,
                     struct error *err)
{
    struct packer *packer = (struct packer *)sink;
    const uint8_t *codes = bytes;
    size_t odd = (size_t)first % 2, pairs = (size + odd) / 2;
    char *room = output_room(packer->output, pairs, err);
    if (!room)
        return false;
    for (size_t i = 0; i < pairs; i++)
        room[i] = (char)((odd && i == 0 ? packer->waiting : codes[2 * i - odd]) |
                         codes[2 * i + 1 - odd] << NIBBLE_BITS);
    output_advance(packer->output, pairs);
    packer->waiting = codes[size - 1];
    return true;
}

bool pack_tensor(struct output *output, const struct result *tensor, struct producer *producer,
                 struct error *err)
{
    struct packer packer = {{output->name, .ordered = true, .write = pack_run}, .output = output};
    producer->pours_again = true;
    bool packed =
        shape_count(&tensor->shape) == 0 || producer_pour(producer, tensor, &packer.sink, err);
    producer->pours_again = false;
    return packed;
}
