"""The example of docs/adding-a-function.md builds, and does what the page shows."""

from cli.examples import check_examples, fenced
from cli.shell import BINARY, ROOT, SANITIZED

PAGE = ROOT / "docs" / "adding-a-function.md"

# The changed object comes before the library, so the library's own is left out.
RULE = """
$(BUILD)/extended: $(BUILD)/objects/defined.o
	$(LINK) $< $(BUILT)/objects/src/cli/main.c.o $(BUILT)/libtensq.a $(LIBRARIES) -o $@
"""


def test_the_example_builds_and_runs(shell):
    (definition,) = fenced(PAGE, "python")
    shell.output('cp "$ROOT"/src/library/defined/*.tq .')
    with open(shell.folder / "statistics.tq", "a") as file:
        file.write("\n\n" + definition)
    (shell.folder / "rule.mk").write_text(RULE)
    shell.output(
        f"""make -s -C "$ROOT" -f Makefile -f "$PWD/rule.mk" "$PWD/extended" BUILD="$PWD" \
            DEFINITIONS="$(echo "$PWD"/*.tq)" BUILT='{BINARY.parent}' NVCC= EXPORTS= WERROR=1 \
            SANITIZE={"1" if SANITIZED else ""}
        ln -sf "$PWD/extended" ../bin/tensq"""
    )
    check_examples(shell, fenced(PAGE, "console"))
