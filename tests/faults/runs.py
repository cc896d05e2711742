"""Typical runs, which between them use every reader, writer and kind of stage."""

from dataclasses import dataclass, field


@dataclass
class Run:
    arguments: str
    old: dict[str, str] = field(default_factory=dict)  # files that exist, as names of inputs
    links: dict[str, str] = field(default_factory=dict)
    stdin: str | None = None
    setup: str = ""  # for the shell
    status: int = 0
    reports: bool = False  # what it prints tells of an error too
    in_steps: bool = False  # its outputs take their names one after another

    def reads(self, name: str) -> bool:
        return f"in/{name.partition('/')[0]}" in self.arguments


def replacing(arguments: str, *names: str, **options) -> Run:
    """Writes to the first of `names`, unless `arguments` says where."""
    output = "" if " -o " in arguments else f" -o {names[0]}"
    return Run(arguments + output, dict.fromkeys(names, "old"), **options)


TINY = "export TENSQ_TEST_PLAN=tiny"
FEW_FILES = "ulimit -n 15"

RUNS = {
    # Readers and writers.
    "npy": replacing("'x * y + 1' in/a.npy in/fortran.npy", "out.npy"),
    "long npy": replacing("'exp(x)' in/long.npy --fsync", "out.npy"),
    "transposed": replacing("'x.T + 1' in/broad.npy", "out.npy"),
    "structured": Run("'x.id[:, None] + x.at' in/fields.npy -o new.npy"),
    "several arrays": replacing("x in/several.npy", "out.npz"),
    "raw": replacing("'bf16(x)' in/a.bin:f32:48x-1 --to raw", "out.bin"),
    "stored npz": replacing("'x * 2' in/stored.npz", "out.safetensors"),
    "deflated npz": replacing("'{t: x.a.T, b: x.b}' in/deflated.npz", "out.npz"),
    "unpacked npz": Run("'sum(x.a * x.a[::-1])' in/large.npz", setup="export TENSQ_MEMORY=3M"),
    "safetensors": replacing("x in/model.safetensors", "out.json"),
    "shards": Run("'sum(x.a) + x.b' in/shards/m.index.json --to typed-json"),
    "gzip": replacing("'x + 1' in/long.npy.gz", "out.npy.gz"),
    "checkpoints": replacing("'[x.model, y.plain]' in/checkpoint.pt in/legacy.pth", "out.pt"),
    "gguf": Run("'[x.a[:, 9], metadata(x).t[0]]' in/a.gguf"),
    "onnx": replacing("x.a in/a.onnx", "out.pb"),
    "zarr": replacing("x in/a.zarr --meta rate=8000", "out.wav"),
    "pixels": replacing("x in/a.png --to image", "out.png"),
    "json": replacing("'x + y' in/small.json in/typed.json", "out.jsonl"),
    "long json": replacing("x in/long.json", "out.json"),
    "records": Run("'{id: x.id, jets: x.jets}' in/events.jsonl --to jsonl"),
    "csv": replacing("'{id: x.id, twice: x.value * 2}' in/table.csv", "out.csv"),
    "long csv": replacing("x in/long.csv", "out.tsv"),
    "groups": replacing(
        """'concat([groupby(x, "town").mean(), sort_values(x, "town")])' in/towns.csv""", "out.csv"
    ),
    "text as npz": replacing("'x[x.town.lower() < \"o\"]' in/towns.csv", "out.npz"),
    "paged json": Run("'[sum(x.v), x.k[-1]]' in/long.jsonl", setup="export TENSQ_MEMORY=2500K"),
    "series": Run("x in/towns.csv --to plot --x town"),
    "each": replacing("--each 'sum(x * w)' in/a.npy in/b.npy w=in/fortran.npy", "out.json"),
    "stream": Run("--stream '[x.town, x.t * 2]'", stdin="towns.csv"),
    "stream of json": Run("--stream x.id", stdin="events.jsonl"),
    "whitespace": Run("x in/matrix.txt --to table"),
    "ragged table": Run("'{r: x, n: [1, x[0]]}' in/ragged.json --to table"),
    "plot": Run("'[x[0], x[1]]' in/a.npy --to plot"),
    "heat map": replacing("x in/small.npy", "out.png"),
    "image": replacing("'reshape(x, [32, 32, 3])' in/a.npy", "out.png"),
    "program file": Run("-f in/program.tq in/small.npy --arg k=[2] --arg n=null"),
    "loops": Run("'for i in range(40): x[i % 3] += max(x[0]) / 9\nprint(x[0], i)\nx' in/small.npy"),
    "patterns": Run("""'{re.sub("a", "c", k): v for k, v in x.items()}' 'in/stored.npz#[ab]'"""),
    # Where outputs go.
    "parts": replacing("'chunk(x, 4)' in/a.npy -o {}.npy --fsync", "0.npy", "2.npy", "3.npy"),
    "text parts": replacing("x in/stored.npz -o {}.csv", "a.csv"),
    "stacked": replacing("'{s: [x[0], x[1]], t: x}' in/small.npy", "out.npz"),
    "few descriptors": replacing(
        "'[x, y, x + y]' in/a.npy in/b.npy -o {}.npy", "1.npy", "2.npy", setup=FEW_FILES
    ),
    "link": Run("x in/small.npy -o link.npy", {"out.npy": "old"}, {"link.npy": "out.npy"}),
    "own input": Run("'x + 1' out.npy -o out.npy", {"out.npy": "a.npy"}),
    # Pipes and scratch files.
    "streamed": Run("'x * 2' --to npy", stdin="long.npy"),
    "spooled": Run("'max(x - x[::-1])'", stdin="long.npy"),
    "piped npz": replacing("x.a", "out.npy", stdin="deflated.npz"),
    "piped parts": replacing("'chunk(x, 3)' -o {}.npy", "1.npy", stdin="a.npy"),
    "piped text": Run("'sum(x)'", stdin="padded.json"),
    "scratch": replacing("'sort(x - mean(x, 0)).T' in/small.npy", "out.npy", setup=TINY),
    # Stages.
    "reductions": Run("'{s: sum(x), v: max(var(x, 0)), m: argmax(x)}' in/broad.npy"),
    "softmax": replacing("'softmax(x)' in/a.npy", "out.npy"),
    "sorts": Run("'[sort(x)[::9999], topk(x, 3)[1], median(x)]' in/long.npy"),
    "scan": replacing("'cumsum(x)' in/long.npy", "out.npy"),
    "scan down": replacing("'cumsum(x, 0)' in/broad.npy", "out.npy"),
    "counts": Run("'{u: unique_counts(x), b: bincount(x), h: histogram(x, 3)}' in/counts.npy"),
    "spilled sort": Run(
        "'x = ravel([x, -x]); [argsort(x)[::999], median(x)]' in/a.npy", setup=TINY
    ),
    "bins": Run("'[bincount(x, x / 3), sum(bincount(x, x / 3, 99999))]' in/counts.npy"),
    "around a product": replacing("'sum(relu(exp(x) @ y.T + 1), 1)' in/a.npy in/b.npy", "out.npy"),
    "around a scan": Run("'[sum(cumsum(x * x)), sort(-x)[::9999]]' in/long.npy"),
    "steps": Run(
        "'x = exp(ravel(x)); x = x - x[argmax(x)]; sum(x[x > x[argmin(x)]])' in/broad.npy"
    ),
    "each piece": Run("'[r[argmax(r)] + sum(r[r > 0]) for r in x]' in/a.npy"),
    "product": replacing("'x @ y.T' in/a.npy in/b.npy", "out.npy"),
    "transform": replacing("'abs(rfft(x))' in/a.npy", "out.npy"),
    "factorisation": replacing("'svd(x)[0]' in/a.npy", "out.npy"),
    "einsum": Run("""'einsum("ij,kj,k->i", x, x, x[:, 0])' in/small.npy"""),
    "indices": replacing("'ravel(x)[y]' in/a.npy in/indices.npy", "out.npy"),
    "mask": replacing("'x[y]' in/long.npy in/mask.npy", "out.npy"),
    "repeat": Run("'sum(repeat(arange(1536), x))' in/counts.npy"),
    "joined": replacing("'tiles(concat([x, roll(x, 1) * 2]), [5, 5])' in/small.npy", "out.npy"),
    "random": Run("'randint(0, 9, [4], seed=1)[permutation(4, seed=2)]'"),
    "ragged": Run("'[sum(x, 0), sort(x[:, 1:]), dense(x[x > 2])]' in/ragged.json"),
    "unflatten": Run("'max(unflatten(ravel(x), y), 1)' in/a.npy in/counts.npy"),
    "warning": Run("'x // 0' in/counts.npy -o new.npy --warnings warn"),
    # Checks and reports.
    "verdict": Run("-e 'x < y' in/a.npy in/b.npy", status=1),
    "diff": Run("diff in/a.npy in/b.npy --rtol 1e-3", status=1, reports=True),
    "diff of archives": Run("diff in/deflated.npz in/model.safetensors --json", reports=True),
    "diff of folders": Run("diff in/left in/right --exclude c", reports=True),
    "diff of lists": Run("diff in/ragged.json - -q", stdin="ragged.json"),
    "junit": Run(
        "diff in/other.npz in/stored.npz --junit out.xml --plot out.png",
        {"out.xml": "old", "out.png": "old"},
        status=1,
        reports=True,
        in_steps=True,
    ),
    "junit of a mapped input": Run(
        "x.T in/broad.npy --expect in/turned.npy --junit out.xml", {"out.xml": "old"}, reports=True
    ),
    "expect": replacing(
        "'x + 0' in/small.npy --expect in/small.json", "out.npy", reports=True, in_steps=True
    ),
    "update": Run("x in/b.npy --expect out.npy --update", {"out.npy": "a.npy"}, reports=True),
    "update of a folder": Run(
        "diff ../fresh . --update --exclude 'in/fresh/*'",
        {"a.npy": "a.npy", "b.npy": "b.npy"},
        setup="cp -r in/fresh ..",
        reports=True,
    ),
    "digest": Run("info --digest in/stored.npz in/towns.csv", reports=True),
    "first golden": Run("x in/ragged.json --expect new.json --update", reports=True),
    "info": Run("info in/stored.npz in/table.csv", reports=True),
    "stats": Run("stats --json in/model.safetensors", reports=True),
    "explain": Run("'x - max(x)' in/a.npy --explain"),
    "help": Run("help"),
}
