"""Types into bash, zsh and fish on a terminal, presses Tab, and reads the line back."""

import os
import pty
import re
import select
import sys
import termios

import pytest
from cli.shell import PATIENCE

BACK, SHOW = "\x02", "\x14"  # Ctrl-B and Ctrl-T

# Each loads the completions, makes Ctrl-T show the line and clear it, and prompts with READY.
SETUP = {
    "bash": (
        "bash --noprofile --rcfile ~/setup -i",
        r"""source "$ROOT/completions/tensq.bash"; PS1=READY
        bind -x '"\C-t": printf "<<%s>>" "$READLINE_LINE"; READLINE_LINE='""",
    ),
    "zsh": (
        "cp ~/setup ~/.zshrc; ZDOTDIR=~ zsh --no-global-rcs -i",
        r"""mkdir ~/functions; cp $ROOT/completions/tensq.zsh ~/functions/_tensq
        fpath=(~/functions $fpath); autoload -U compinit; compinit -u -D; PS1=READY
        show() { printf '<<%s>>' $BUFFER; BUFFER= }; zle -N show; bindkey -e '^T' show""",
    ),
    "fish": (
        # Without this folder, fish starts a job that reads all the manual pages.
        "mkdir -p ~/.local/share/fish/generated_completions; fish -i -C 'source ~/setup'",
        r"""source $ROOT/completions/tensq.fish; function fish_prompt; echo READY; end
        bind \ct 'printf "<<%s>>" (commandline); commandline ""'""",
    ),
}

# What Tab adds is in brackets, which mark the cursor. It is left to the shell whether a space
# follows, or an = after an option.
CASES = """
    sta[ts]
    dev[ices]
    --threads 2 dif[f]
    --stric[t-json]
    x --expl[ain]
    diff a b --max-m[ismatch]
    x --to ty[ped-json]
    x --to=saf[etensors]
    x --to pl[ot]
    x --from pl[]
    x --from np[]
    x --device g[pu]
    x --warnings i[gnore]
    x --threads wei[]
    x -o wei[ghts.npy]
    x --output=wei[ghts.npy]
    x --expect fol[der/]
    -f wei[ghts.npy]
    help log_s[oftmax]
    help arccosh[]
    help concate[nate]
    help bf[16]
    help fun[ctions]
    help wei[]
    help chunk chu[]
    devices wei[]
    wei[]
    softm[ax]
    'softm[ax]
    'stac[k]
    'a = x.T; sum(a * log_s[oftmax]
    "max(np.searchs[orted]
    -e --to json 'all(isfin[ite]
    --arg k=2 'cumpr[od]
    --to=json 'cumpr[od]
    'sum(x)'[]
    'sum(zzz[](x))' weights.npy
    x --to saf[etensors] weights.npy
    x 'a=wei[ghts.npy']
    x wei[ghts.npy]
    x softm[]
    '-7 % x' wei[ghts.npy]
    -x wei[ghts.npy]
    'sum(x, axis=0)' folder/i[nner.json]
    'a + b' a=wei[ghts.npy]
    'a + b' a=weights.npy b=fol[der/]
    'a + b' b=folder/i[nner.json]
    x two[\\ words.csv]
    x a=two[\\ words.csv]
    -f script wei[ghts.npy]
    --file=script a=wei[ghts.npy]
    diff weights.npy wei[ghts.npy]
    info --json wei[ghts.npy]
    x < wei[ghts.npy]
""".strip().splitlines()


def read_until(screen, pattern):
    shown = ""
    while not (match := re.search(pattern, shown)):
        assert select.select([screen], [], [], PATIENCE)[0], shown
        shown += os.read(screen, 1 << 16).decode(errors="replace")
    return match


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (50, 200))
    yield screen, device
    os.close(screen)
    os.close(device)


@pytest.mark.parametrize("name", SETUP)
def test_tab_completes(shell, terminal, name):
    command, setup = SETUP[name]
    screen, device = terminal
    shell.environment |= {"TERM": "xterm", "SETUP": setup}
    shell.output('echo "$SETUP" > ~/setup; mkdir folder')
    shell.output("touch weights.npy 'two words.csv' folder/inner.json")
    expected, lines = {}, {}
    # Opening the terminal by its name makes it the controlling one.
    with shell.start(f"exec <> {os.ttyname(device)} >&0 2>&0; {command}"):
        read_until(screen, "READY")
        for case in CASES:
            typed, added, rest = re.split(r"[][]", f"tensq {case.strip()}")
            os.write(screen, (typed + rest + BACK * len(rest) + "\t" + SHOW).encode())
            lines[case] = read_until(screen, "<<(.*?)=?>>")[1].split()
            expected[case] = (typed + added + rest).split()
    assert lines == expected


def test_the_completions_are_current(shell):
    check = f'{sys.executable} "$ROOT/scripts/generate/completions.py" "$(type -P tensq)" --check'
    shell.output(check)
    for name in SETUP:
        shell.output(f'cp "$ROOT"/completions/* .; sed -i "s/ cbrt / /" tensq.{name}')
        outcome = shell.run(f"{check} --folder .")
        assert (outcome.status, outcome.stderr) == (1, f"tensq.{name} is stale: run `make man`\n")
