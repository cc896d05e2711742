# Remainder, chunk and prod.
$ tensq 'remainder([[10, 20, 30]], [[7]])'
[[3,6,2]]

$ tensq 'remainder([[7]], [[10, 4, -3]])'
[[7,3,-2]]

$ tensq '[-3, -2, -1, 1, 2, 3] % [2, 3, 1, 2, 1, 3]'
$ tensq '[1, 2, 3, 4, 5] % -1.5'
[1,1,0,1,0,0]
[-0.5,-1.0,-0.0,-0.5,-1.0]

$ tensq '[1e17 % 3, 5 % inf, -5 % inf, -3.0 % 3, 6.0 % -3, 1 // 0.1, 1 % 0.1]'
[1.0,5.0,Infinity,0.0,-0.0,9.0,0.09999999999999995]

$ echo '[9007199254740993, -9223372036854775808]' | tensq '[x, x % 2, x % -1]'
[[9007199254740993,-9223372036854775808],[1,0],[0,0]]

$ tensq 'max(abs(fmod(full(1000, 1e308), 0.25)))'
0.0

$ tensq 'chunk(arange(6), 4)'
$ tensq 'chunk(arange(7), 5, dim=0)'
[[0,1],[2,3],[4,5]]
[[0,1],[2,3],[4,5],[6]]

$ tensq 'chunk(arange(23), 12)' -o 'part-{}.npy'
$ ls | wc -l
$ tensq x part-11.npy
$ tensq 'array_equal(concat(inputs), arange(23))' part-*.npy
12
[22]
true

$ tensq 'prod(zeros([2, 0], dtype=c64), axis=1)'
$ tensq 'prod([])'
[{"re":1.0,"im":0.0},{"re":1.0,"im":0.0}]
1.0

$ tensq -e 'abs(prod([1e200, 1e200, 1e-200, 1e-200]) - 1) < 1e-14'
$ tensq 'prod([1e200, 1e200, 0])'
$ tensq 'prod(broadcast_to([2.0, 0.5], [100000, 2]))'
$ tensq 'prod(broadcast_to(f32([2.0, 0.5]), [100000, 2]), axis=0)'
0.0
1.0
[Infinity,0.0]

# Sums that do not drift.
$ tensq 'sum(concat([full([1, 2], 2**24, dtype=f32), ones([1000, 2], dtype=f32)]), axis=0)'
$ tensq 'std(full([100000, 2], 1000.1, dtype=f32), axis=0)'
$ tensq 'norm(f16([300, 400]))'
[16778216.0,16778216.0]
[0.0,0.0]
500.0

$ tensq -e 'max(softmax(zeros([100000], dtype=f16))) > 0'

# Warnings.
$ tensq '[7, -7] % [0, 2]' --warnings warn
[0,1]
? 0 'tensq: warning:' zero

$ tensq 'u8([3]) - u8([5])' --warnings warn
[254]
? 0 'tensq: warning:' overflow

$ tensq 'prod(arange(1, 22))' --warnings error
? 2 overflow

$ tensq 'i32([nan, 3e9, -3e9, -1.9])' --warnings ignore 2>&1
[0,2147483647,-2147483648,-1]

$ tensq 'sum(arange(100) * 3 % 7)' 2>&1
297

# The language.
$ tensq '-7 % 3'
$ tensq '-exp(0)'
$ tensq '[-2 ** 2, 2 ** 3 ** 2, 1_000 + 0xff, 7 // -2]'
$ tensq '2 ** -1'
2
-1.0
[-4,512,1255,-4]
0.5

$ echo '[1, 2, 3, 6]' | tensq 'm = mean(x); {mean: m, "off by": x - m, n: len(x)}'
{"mean":3.0,"off by":[-2.0,-1.0,0.0,3.0],"n":4}

$ echo '[0, 1, 2, 3]' | tensq '0 < x <= 2 and not x == 2'
[false,true,false,false]

$ tensq 'np.arange(6).reshape(2, 3).sum(axis=0, keepdim=True)'
[[3,5,7]]

$ printf '#!/usr/bin/env -S tensq -f\n# doubles\ny = x * 2\ny + k\n' > p.tq
$ echo '[1, 2]' | tensq -f p.tq --arg k=0.5
[2.5,4.5]

$ tensq 'f32([1]) / sqrt(2) * k' --arg k=3 --to typed-json
~ "dtype":"float32"

$ echo '{"a": [1, 2], "b": 4}' > p.json; echo '{"a": [3, 4], "b": 0}' > q.json
$ tensq '(x + y) / 2' p.json q.json
{"a":[2.0,3.0],"b":2.0}

$ tensq 'zeros([2, 3]) % zeros([2])'
? 2 '(2, 3)' '(2,)' ^

$ tensq 'remaindr(1, 2)'
? 2 remainder

$ tensq '2 ^ 10'
? 2 '**'

$ tensq 'max(-3, 0)'
? 2 maximum

$ tensq 'std(arange(4), dim=0)'
? 2 ddof

$ tensq 'sum((1, 2'
? 2 ^

$ tensq 'sum(arange(3), axes=0)'
? 2 axes

# JSON.
$ echo '[NaN, Infinity, "-Infinity", 1.0, -0, 1e-7, 1e16, 0.30000000000000004, 5e-324]' | tensq x
[NaN,Infinity,-Infinity,1.0,-0.0,1e-07,1e+16,0.30000000000000004,5e-324]

$ tensq '[f32(0.1), f16(0.1), bf16(0.1), f32(1) / 3]'
$ tensq '[nan, -inf]' --strict-json
[0.1,0.1,0.1,0.33333334]
["NaN","-Infinity"]

$ echo '[18446744073709551615, 0]' | tensq x --to typed-json
{"dtype":"uint64","shape":[2],"data":[18446744073709551615,0]}

$ tensq 'zeros([0, 3], dtype=bf16)' --to typed-json | tensq x --to typed-json
{"dtype":"bfloat16","shape":[0,3],"data":[]}

$ printf '\xef\xbb\xbf[\r\n  [1, 2.5E0],\r\n  [3, 4]\r\n]\r\n\r\n' > 'my data.JSON'
$ tensq x 'my data.JSON'
[[1.0,2.5],[3.0,4.0]]

$ printf '[1,2]\n[3,4]\n' | tensq 'x * 2' --to jsonl
[2,4]
[6,8]

$ echo '{"name": "r\u00fcn", "w": [[1, 2]], "z": {"re": 0, "im": 2}}' > m.json
$ tensq 'x.w + 1' m.json
$ tensq x 'm.json#w:f32' --to typed-json
$ tensq 'x.z * x["z"]' m.json
[[2,3]]
{"dtype":"float32","shape":[1,2],"data":[1.0,2.0]}
{"re":-4.0,"im":0.0}

$ echo '[{"a": 1, "b": [1, 2]}, {"a": 2, "b": [3, 4]}]' | tensq 'x.b * x.a[:, None]'
[[1,2],[6,8]]

$ printf '[1,\n 2,\n oops]' > bad.json; tensq x bad.json
? 2 bad.json 3

$ echo '[1, 2] junk' | tensq x
? 2

$ echo '[1.5]' > f.json; tensq x f.json:i32
? 2 f.json

$ : > empty.json; tensq x empty.json
? 2 empty.json

# .npy.
$ for f in py2_L v2 v3 align16 long_header fortran be scalar bf16 e5m2; do tensq x "$FILES/$f.npy"; done
[[1,2],[3,4]]
[1.5,-2.0]
[1.5,-2.0]
[1.5,-2.0]
[7,8]
[[1,2,3],[4,5,6]]
[1.0,-2.5]
2.5
[1.0,-2.5,3.14]
[1.5,-2.0]

$ tensq x.shape "$FILES/wide_empty.npy"
[0,3000000000]

$ cat "$FILES/truncated.npy" | tensq 'x[0]'
? 2

$ tensq x "$FILES/truncated.npy"
? 2 truncated.npy

$ tensq x "$FILES/object.npy"
? 2 pickle

$ tensq 'arange(12, dtype=f32)' --to npy | tensq 'x - mean(x)' --to npy | tensq 'x[-1] + y' - <(echo 1.5)
7.0

$ (tensq 'arange(2)' --to npy; tensq 'arange(3)' --to npy) | tensq 'x[1]'
[0,1,2]

$ tensq 'f32([0]) / 0' --to npy | tail -c 4 | od -An -tx1
 00 00 c0 7f

# Same bytes, whatever the threads, the instruction set, or the way in.
$ tensq 'reshape(sin(arange(3003000, dtype=f32)) * 30, [1001, 3000])' -o a.npy
$ p='concat([sum(exp(x), 0), std(x, 1), prod(1 + x / 999, 1), softmax(x)[7], tanh(x)[9], mean(f64(x) / 3)[None]])'
$ tensq "$p" a.npy --threads 1 -o one.npy
$ tensq "$p" a.npy --threads 7 --to npy | cmp - one.npy
$ TENSQ_ISA=baseline tensq "$p" a.npy --to npy | cmp - one.npy
$ TENSQ_ISA=avx2 tensq "$p" a.npy --to npy | cmp - one.npy
$ cat a.npy | tensq "$p" --to npy | cmp - one.npy

# Files.
$ tensq 'arange(300000)' -o a.npy; chmod 640 a.npy; ln -s a.npy link.npy
$ tensq 'flip(x)' a.npy -o link.npy
$ tensq 'x[0]' a.npy; stat -c %a a.npy; test -L link.npy; ls -A
299999
640
a.npy
link.npy

$ tensq 1 -o a.npy
$ (ulimit -f 64; tensq 'arange(1000000)' -o a.npy) || echo "status $?"
$ tensq x a.npy; ls -A
status 2
1
a.npy
? 0 'tensq: error:' a.npy

$ tensq 'arange(100000)' > /dev/full
? 2 space

$ (tensq 'arange(10**12)' --to jsonl 2> err || true) | head -2; cat err
0
1

$ echo 1 > a.json; echo 2 > b.json; tensq 'x' a.json b.json
? 2 b.json

$ tensq x missing.npy
? 2 missing.npy

$ tensq 'chunk(arange(500), 500)' -o '{}.npy'
$ ulimit -n 40; tensq 'sum(concat(inputs))' *.npy
124750

$ tensq -e 'all(arange(4) < 4)'

$ tensq -e 'max([0.5, 1.5]) * 1.5 < 1'
? 1 2.25

$ tensq -e 'zeros([0]) < 1'
? 2

# Limits.
$ tensq "$(printf '(%.0s' {1..300})1$(printf ')%.0s' {1..300})"
? 2 256

$ (printf 'x'; printf '+x%.0s' {1..100000}) > long.tq; echo '[1, 2]' | tensq -f long.tq
[100001,200002]

$ printf '[%.0s' {1..100000} > deep.json; tensq x deep.json
? 2 64

$ tensq 'zeros([10**10, 10**10])' -o a.npy
? 2

$ tensq help chunk
~ chunk(

$ tensq --version
~ tensq
