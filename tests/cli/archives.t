# Members, by program or by #MEMBER, from files and pipes, whatever the name of the file.
$ for format in npz safetensors; do
$   tensq '{a: arange(3), "b#c:d": bf16([[1.5]])}' --to $format > m.bin
$   tensq 'x.a' m.bin; tensq x 'm.bin#b#c:d:bf16'; tensq x -#a:i64:3x1 < <(cat m.bin)
$ done | sort | uniq -c | tr -s ' '
 2 [0,1,2]
 2 [[0],[1],[2]]
 2 [[1.5]]

$ tensq x "$FILES/stored.npz#aa"
? 2 stored.npz "no member 'aa'" "did you mean 'a'"

$ tensq x "$FILES/two.safetensors#a:f32"
? 2 'two.safetensors#a' 'states the dtype int64'

$ tensq x "$FILES/deflated.npz:f32"
? 2 'deflated.npz#a' 'states the dtype int64'

$ tensq x "$FILES/structured.npy#b"
{"c":[[0.5,1.5],[2.5,3.5]]}

$ tensq '{w: bf16([1, 3])}' -o a.npz; tensq '{w: bf16([2, 4])}' -o b.safetensors
$ tensq 'bf16((x + y) / 2)' a.npz b.safetensors -o a.npz; tensq x a.npz --to typed-json
$ tensq x a.npz#w:u16
{"w":{"dtype":"bfloat16","shape":[2],"data":[1.5,3.5]}}
[16320,16480]

$ tensq '{a: x}' "$FILES/empty.npz:u8" --from raw -o m.npz; tensq 'len(x.a)' m.npz
$ head -c 210 m.npz | tensq x
22
? 2 truncated

$ tensq 'sum(x.a)' "$FILES/deflated.npz" --explain
~ it is inflated as it is read

# Other files are named.
$ printf '\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19.' > model.bin; tensq x model.bin
? 2 model.bin truncated pickle

$ printf '\x80\x04\x95\x02\0\0\0\0\0\0\0}.' | tensq x
? 2 pickle

$ printf 'version https://git-lfs.github.com/spec/v1\n' > m.safetensors; tensq x m.safetensors
? 2 m.safetensors 'Git LFS'

$ echo 'some words' > m.npz; tensq x m.npz
? 2 m.npz 'no zip archive'

$ echo 'some more words' > m.safetensors; tensq x m.safetensors
? 2 m.safetensors 'not a safetensors file'

# What is written, and what is refused.
$ tensq 'arange(2)' -o a.npz; tensq 'divmod([7], 2)' -o b.safetensors
$ tensq '{shape: eye(2).shape, sums: [sum(c) for c in chunk(arange(4), 2)]}' -o c.npz
$ tensq '{d: {p: 1}, e: {q: true}}' -o '{}.safetensors'
$ tensq inputs a.npz b.safetensors c.npz d.safetensors e.safetensors --to jsonl
{"arr_0":[0,1]}
{"arr_0":[3],"arr_1":[1]}
{"shape":[2,2],"sums":[1,5]}
{"p":1}
{"q":true}

$ tensq '{a: 1}' -o m.npz; cp m.npz old
$ tensq '{a: 2, r: [[1], []]}' -o m.npz || { cmp m.npz old; ls -A; exit 2; }
m.npz
old
? 2 m.npz "'r'" dense fill_none

$ tensq 'ragged([[1], [2]])' --to safetensors
? 2 ragged dense

$ tensq '{a: chunk(arange(3), 2)}' --to npz
? 2 "'a'" list dense

$ tensq '{a: {b: 1}}' --to npz
? 2 "'a' is a record"

$ tensq '["text", 1]' --to npz
? 2 "'arr_0' is a string"

$ tensq '{z: 1j}' --to safetensors
? 2 complex128 c64

$ tensq '{__metadata__: 1}' --to safetensors
? 2 __metadata__

$ printf '{"\xe9": 1}' | tensq x --to npz
? 2 UTF-8

$ printf '{"%065532d": 1}' 0 | tensq x --to npz
? 2 65535

$ tensq '{a: zeros(2**59), b: zeros(2**59)}' -o m.npz
? 2 m.npz 'too large'

$ ulimit -f 100; tensq '{a: arange(10**6)}' -o m.npz || { ls -A; exit 2; }
? 2 m.npz 'File too large'

# Shards. One that is missing or damaged takes only its own tensors with it.
$ mkdir m; tensq '{a: 1, unlisted: 2}' -o m/1.safetensors; tensq '{b: 3}' -o m/2.safetensors
$ head -c 20 m/2.safetensors > m/cut; mkfifo m/fifo
$ echo '{"weight_map": {"b": "2.safetensors", "a": "1.safetensors", "c": "gone", "d": "cut",
$   "e": "1.safetensors", "f": "fifo"}}' > m/m.index.json
$ tensq '[keys(x), x.a + x.b]' m/m.index.json; (cd m; tensq x.b - --from safetensors < m.index.json)
$ for key in c d e f; do tensq x m/m.index.json#$key 2>&1 || true; done
[["b","a","c","d","e","f"],4]
3
tensq: error: m/gone: cannot open: No such file or directory
tensq: error: m/cut: truncated: it ends at byte 20, inside a safetensors header
tensq: error: m/m.index.json: the shard 1.safetensors lacks the tensor 'e'
tensq: error: m/fifo: is not a regular file

$ mkdir m; tensq '{a: 1}' -o 1.safetensors
$ echo '{"weight_map": {"a": "../1.safetensors"}}' > m/m.index.json; tensq 'keys(x)' m/m.index.json
? 2 m.index.json ../1.safetensors "'/'"

$ echo '{"weight_map": {"a": "1", "a": "2"}}' > m.index.json; tensq 'keys(x)' m.index.json
? 2 m.index.json duplicate

$ echo '{"a": [1]}' > m.index.json; tensq x m.index.json
$ echo '{"weight_map": [2]}' > m.index.json; tensq x m.index.json --from json
{"a":[1]}
{"weight_map":[2]}

$ tensq '{a: arange(10000)}' -o 1.safetensors; mkfifo gate
$ echo '{"weight_map": {"a": "1.safetensors"}}' > m.index.json
$ { touch -d 2001-01-01 1.safetensors; echo 1; } > gate &
$ tensq 'sum(x.a) + y' m.index.json gate
? 2 1.safetensors changed

# Raw bytes.
$ tensq 'i16([[1, 2, 3], [4, 5, 6]])' -o k.bin; cp k.bin k.dat; od -An -tu1 k.bin | tr -s ' '
$ tensq x k.bin:i16; tensq x k.dat:i16:-1x2; cat k.bin | tensq x -:i16:2x3; tensq x k.bin:u8:12x-1 | wc -c
 1 0 2 0 3 0 4 0 5 0 6 0
[1,2,3,4,5,6]
[[1,2],[3,4],[5,6]]
[[1,2,3],[4,5,6]]
50

# Bytes that look like text or like a signature need the extension or --from. Text stays text.
$ printf '[12]' > k.raw; tensq x k.raw:u8; tensq x k.raw
$ printf '12' | tensq x -:u8 --from raw; printf '12' | tensq x -:u8
$ printf '\xff\xfe' > k.bin; tensq x k.bin:i16
$ tensq '[5, 123]' --to raw | tensq x -:i64; tensq 'f32(0.1)' --to raw | tensq x -:f32
$ tensq '[7]' -o a.npy; tensq '[x, y]' a.npy k.raw:u8 --from raw
[91,49,50,93]
[12]
[49,50]
12
[-257]
[5,123]
[0.1]
[[7],[91,49,50,93]]

$ printf '\xef\xbb\xbf1.125' | tensq x -:f32; printf 'T\xb0,U\n1,2\n' | tensq x.U -:f32
1.125
[2.0]

$ printf '\xff\xfe' | tensq x -:i16
? 2 UTF-16 '--from raw'

$ printf '\0\1\2\3\4\5' > k.bin; tensq x k.bin
? 2 k.bin 'no dtype' k.bin:f32

$ printf '\0\1\2\3\4\5' > k.bin; tensq x k.bin:f32
? 2 k.bin '6 bytes' float32

$ printf '\0\1\2\3\4\5' > k.bin; tensq x k.bin:bf16:2x2
? 2 k.bin '6 bytes' '(2, 2)' 8

$ printf '\0\1\2\3\4\5' > k.bin; tensq x k.bin:u8:-1x4
? 2 k.bin '6 elements'

$ tensq '[[1], []]' --to raw
? 2 dense

# Without a usable $TMPDIR, only what streams can succeed.
$ tensq 'arange(1000000)' -o a.raw; tensq '{s: [1], a: arange(1000000)}' -o m.safetensors
$ export TMPDIR=/nonexistent
$ cat a.raw | tensq 'sum(x)' -:i64:1000x1000
$ cat m.safetensors | tensq 'sum(x)' -#a
$ tensq 'x * 2' m.safetensors --to safetensors | tensq 'sum(x.a) + len(x.s)'
499999500000
499999500000
999999000001

# A pipe is copied if two of its tensors are read, and so is any archive in zip format.
$ tensq '{s: i8([1]), a: arange(1000000), b: [2]}' -o m.safetensors; tensq x m.safetensors -o m.npz
$ cat m.safetensors | tensq '[sum(x.s), sum(x.b), sum(x.a)]'
$ cat m.safetensors | tensq x --to npz | cmp - m.npz
$ tensq 'sum(x.a + x.b)' <(cat m.safetensors) --explain | grep -c 'first copied'
$ cat m.npz | tensq 'sum(x.a)' --explain | grep -c 'first copied'
[1,2,499999500000]
2
1

$ tensq 'arange(1000000)' --to raw | tensq 'x[0]' -:i64:1000001
? 2 truncated 8000000 8000008

$ tensq 'arange(1000000)' --to raw | tensq 'x[0]' -:i64:999999
? 2 'more bytes' 7999992

$ tensq '{s: [1], a: arange(1000000)}' -o m.safetensors; head -c -1 m.safetensors | tensq x -#s
? 2 truncated
