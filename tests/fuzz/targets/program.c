/* Program text: parsed, evaluated, run and written. The first byte chooses the output, and whether
 * another plan must give the same bytes. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../reader.h"
#include "base/sizes.h"
#include "cli/status.h"

#define TEXT(literal) ((struct bytes){literal, sizeof(literal) - 1})

static const char *const outputs[] = {
    "--to=json", "--to=typed-json",  "--to=jsonl",    "--to=npy",
    "--to=npz",  "--to=safetensors", "--to=raw",      "--to=csv",
    "--to=tsv",  "--to=table",       "--to=plot",     "--to=png",
    "--explain", "--exit-status",    "--strict-json", "--expect=x.npy"};

static const char *const plans[] = {NULL, "tiny", "unfused", "tiny,unfused"};

/* Each name is one letter. `p` is x.npy again, through a pipe. */
static const char *const inputs[] = {"x=x.npy", "y=y.npy", "r=r.json", "t=t.csv", "d=d.npz", "p=-"};

static struct bytes piped;

static void put_inputs(void)
{
    struct outcome x = TENSQ("f32(reshape(arange(12) - 2.5, [3, 4]))", "--to=npy");
    struct outcome d = TENSQ("{a: arange(5), b: bf16(eye(2))}", "--to=npz");
    if (x.status != STATUS_SUCCESS || d.status != STATUS_SUCCESS)
        command_fail("the inputs can be made");
    command_put("x.npy", piped = x.output);
    command_put("d.npz", d.output);
    command_put("y.npy", TEXT("\x93NUMPY\1\0\x36\0"
                              "{'descr':'>i2','fortran_order':True,'shape':(2,1,3),}\n"
                              "\0\0\0\2\xff\xff\0\1\0\2\x7f\xff"));
    command_put("r.json", TEXT("[[[1,2],[]],null,[[3,null,5]],[]]"));
    command_put("t.csv", TEXT("a,b\n1,0.5\n3,NA\n-2,1e300\n"));
    free(x.message);
    outcome_free(d);
}

static bool mentions(struct bytes program, unsigned char name)
{
    const unsigned char *text = program.start;
    for (size_t i = 0; i < program.size; i++)
        if (text[i] == name && (i == 0 || !isalnum(text[i - 1])) &&
            (i + 1 == program.size || !isalnum(text[i + 1])))
            return true;
    return false;
}

/* An unfused plan also computes the elements that a view skips, and so may have their events. */
static bool had_event(struct outcome outcome)
{
    return strstr(outcome.message, "negative integer power") ||
           strstr(outcome.message, "overflow") || strstr(outcome.message, "division by zero");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    command_prepare();
    if (!piped.start)
        put_inputs();
    struct bytes program = {data, size};
    unsigned choice = reader_take_byte(&program);
    const char *output = outputs[choice % COUNT_OF(outputs)];
    const char *plan = plans[choice / COUNT_OF(outputs) % COUNT_OF(plans)];
    const char *arguments[COUNT_OF(inputs) + 3] = {"--file=program", output}, **end = arguments + 2;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (mentions(program, (unsigned char)inputs[i][0]))
            *end++ = inputs[i];
    command_put("program", program);
    unsetenv("TENSQ_TEST_PLAN");
    struct outcome usual = command_run(piped, arguments);
    if (plan && usual.status != STATUS_ERROR && strcmp(output, "--explain") != 0) {
        setenv("TENSQ_TEST_PLAN", plan, true);
        struct outcome other = command_run(piped, arguments);
        if (!outcomes_agree(usual, other) && !(strstr(plan, "unfused") && had_event(other)))
            command_fail("every plan gives the same bytes");
        outcome_free(other);
    }
    outcome_free(usual);
    return 0;
}
