# The report says what differs, where, by how much, and what would pass.
$ echo '[[1.0, 2.0], [3.0, 4.5]]' > a.json; tensq 'f32([[1, 2], [3, 4.25]])' -o e.npy
$ tensq diff a.json e.npy
1 of 4 elements (25%) not equal
  max absolute   0.25        at [1, 1]: 4.5, expected 4.25
  max relative   0.0588235   at [1, 1]: 4.5, expected 4.25
  max ULP        524288      at [1, 1]: 4.5, expected 4.25
  relative L2    0.0441511
  would pass with any of --atol 0.25, --rtol 0.059, --ulp 524288, --rel-l2 0.045, --max-mismatch 1
? 1

$ echo '[1000.5, 1.25]' > e.json; tensq '[1000, 1.0]' --expect e.json --rtol 0.01
~ worst failure  0.25        at [1]: 1.0, expected 1.25
~ max absolute   0.5         at [0]
? 1

$ echo '[1, 2, NaN, 4]' > e.json; tensq '[1, inf, 3, nan]' --expect e.json --atol 9 --max-mismatch 100%
3 of 4 elements (75%) out of tolerance
  not finite     2 with a NaN, 1 with an infinity
  first of them              at [1]: Infinity, expected 2.0
  no tolerance passes a NaN or infinity that fails
? 1

$ tensq '{near: [1.0], far: [1.0], same: 1, gone: 1, wide: [1], kind: 1}' -o e.npz
$ tensq '{near: [1.1], far: [9.0], same: 1, new: 1, wide: [1, 1], kind: i8(1)}' --expect e.npz | grep -v '^  [mr]' | cut -c -61
gone: only in the golden, not in the actual
new: only in the actual, not in the golden
wide: the shape is (2,), expected (1,)
far: 1 of 1 elements (100%) not equal
  would pass with any of --atol 8, --rtol 8.1, --ulp 14073748
near: 1 of 1 elements (100%) not equal
  would pass with any of --atol 0.11, --rtol 0.11, --ulp 4503
kind: the dtype is int8, expected int64; every element passes
  would pass with --ignore-dtype
6 of 7 tensors failed
? 1

# No check passes by accident.
$ fails() { tensq "$1" -o a.npy; tensq "$2" -o e.npy; tensq diff a.npy e.npy -q "${@:3}" || echo -n $?; }
$ fails 'ones([1, 3])' 'ones([3])'; fails 'zeros([0, 2])' 'zeros([0, 3])'
$ fails '[7]' '[8]' --ulp 5; fails '[7]' '[8]' --close; fails '[true]' '[1]'
$ fails '[-0.0]' '[0.0]' --bits; fails '[nan]' '[nan]' --no-nan --atol 1 --max-mismatch 1
$ fails 'f16([inf])' 'f16([65504])' --ulp 9; fails '[1e308]' '[-1e308]' --rtol 1.9
$ fails '[1e-300]' '[0.0]' --rel-l2 1e300; fails '[1, 2.0]' '[1, 3.0]' --rel-l2 0.5 --atol 0.5
$ fails '[complex(nan, 1)]' '[complex(nan, 2)]'; fails '[1 + 1j]' '[0j]' --atol 1.2
$ fails 'f32([1])' '[1 + 1e-12]' --ignore-dtype --ulp 0; echo
11111111111111

$ tensq 'arange(1000)' -o e.npy
$ tensq 'where(arange(1000) < 7, -1, arange(1000))' --expect e.npy --max-mismatch 0.7%
$ tensq 'where(arange(1000) < 8, -1, arange(1000))' --expect e.npy --max-mismatch 0.7% -q
? 1

# Text is read in the other side's dtype, and rounded once.
$ echo '[0.1, 7.038531e-26, 3]' > e.json; tensq x e.json:f32 -o a.npy; tensq diff a.npy e.json; tensq diff e.json a.npy
$ echo '[1.0, 2e0]' > e.json; tensq 'u8([1, 2])' --expect e.json
$ echo '[1, 2]' > a.json; tensq diff a.json e.json; tensq 'c64([1, 2])' --expect a.json
$ fails() { echo "$2" > e.json; tensq "$1" --expect e.json -q "${@:3}" || echo -n $?; }
$ fails 'f32(0)' 1e-50; fails 'f32(inf)' 1e39; fails 'f16(65504)' 70000 --ulp 9; fails 'u8(44)' 300
$ fails 1 1.5; fails '2**53 + 1' 9007199254740992.0; fails true 1; fails 'f32(1)' '{"re": 1, "im": 2}'
$ fails 'f32([1])' '{"dtype": "float64", "shape": [1], "data": [1]}'; echo
111111111

# A number beyond float64 is neither infinity nor zero in a comparison, unless a dtype says so.
$ fails() { echo "$2" > "$3"; tensq "$1" --expect "$3" -q || echo -n $?; }
$ fails inf 1e999 e.json; fails '[1, -inf]' '[1.0, -1e999]' e.json; fails 'f32(0)' 1e-999 e.json
$ fails '0j' '{"re": 0, "im": 1e-999}' e.json; fails '[[0.0, 1]]' '1,0e-999;1' e.csv
$ fails '[[inf, 1]]' '1e999,1' e.csv; fails '[[0.0, 1]]' '"1e-999",1' e.csv; echo
1111111
$ echo '[1e999, 1e-999]' > e.json; tensq x e.json -o a.npy; tensq diff a.npy e.json:f64 --warnings ignore; tensq diff e.json e.json
$ echo '[Infinity, 0e-999]' > z.json; tensq diff a.npy z.json; tensq diff e.json z.json -q || echo $?
1

# Ragged tensors and missing values.
$ echo '[[1.5, null], [], null, [2, 3]]' > e.json
$ tensq 'f32(x)' e.json --expect e.json
$ for r in '[[1.5, 0], [], null, [2, 3]]' '[[1.5, null], [], [], [2, 3]]' '[[1.5, null], [2], null, [3]]' '[[1.5]]' '[1, null]'; do
$   tensq "$r" --expect e.json || true
$ done
$ tensq '[[1.5, null], [], null, [2, 4]]' --expect e.json --json | jq -c '.tensors[0] | [.size, .worst_index, .actual]'
[0, 1] is present, expected null
[2] is present, expected null
the list at [1] has length 1, expected 0
the first axis has length 1, expected 4
the rank is 1, expected 2
[3,[3,1],4]
? 1

$ tensq 'eye(2)' -o e.npy; tensq 'ragged(eye(2))' --expect e.npy; echo null > n.json; tensq null --expect n.json

# A value equals what any format makes of it.
$ for g in json jsonl npz safetensors; do tensq 'chunk(f32(arange(5) / 3), 2)' --expect "g.$g" --update -q; tensq 'chunk(f32(arange(5) / 3), 2)' --expect "g.$g"; done
$ for g in json csv npz; do tensq '{a: f16([0.1, 2]), b: [1, 2]}' --expect "r.$g" --update -q; tensq '{a: f16([0.1, 2]), b: [1, 2]}' --expect "r.$g"; done
$ tensq '[f32([0.1]), arange(1)]' --expect l.json --update -q; tensq 'chunk(arange(4), 2)' --expect l.npy --update -q
$ tensq 'eye(2)' -o one.npz; tensq 'eye(2)' --expect one.npz
$ tensq 'f32([[0.1, 1], [2, 2]])' --expect r.csv; tensq diff r.npz r.csv
$ tensq 'bf16([[0.1, 2]])' --expect k.bin:bf16:1x2 --update -q; tensq x k.bin:bf16
[0.1,2.0]

# Keys.
$ echo '{"m": {"w": 1.0, "b": 2.0}, "note": "text"}' > a.json; echo '{"m": {"w": 1.5, "b": 2.0}}' > e.json
$ tensq diff a.json e.json --only m.b; tensq diff a.json e.json --exclude '*.w' --exclude note
$ tensq diff a.json e.json --only m --tol '*:atol=0' --tol 'm.w:rtol=0.5,ulp=1'
$ tensq diff a.json e.json --only m --atol 0.5 --tol 'm.w:rtol=0.1' | tail -2 | cut -d , -f 5-
 set in its --tol
1 of 2 tensors failed
? 1

$ echo '{"a": {"w": 1}, "b": {"w": 1}}' > a.json; echo '{"a": 1, "b": {"w": 1}, "c": {}}' > e.json
$ tensq diff a.json e.json --only '*.w' --only c
a.w: only in the actual, not in the golden
c: only in the golden, not in the actual
2 of 3 tensors failed
? 1

$ echo '{"w": 1, "note": ["text", 1]}' > a.json; tensq diff a.json a.json -q
? 2 note a.json

$ echo '{"w": 1}' > a.json; tensq diff a.json a.json --tol 'v:atol=1'
? 2 "--tol 'v' matches nothing"

$ echo '{"w": 1}' > a.json; tensq diff a.json a.json --exclude '*'
? 2 'nothing to compare'

$ echo '{"w": 1, "m.w": 1}' > a.json; tensq diff a.json a.json --strip-prefix m.
? 2 "two keys the name 'w'"

# Folders.
$ mkdir -p a/sub e/sub; for d in a e; do tensq '{w: 1, b: 2}' -o $d/sub/m.npz; tensq 1 -o $d/p.npy; done
$ echo junk > a/.hidden; tensq diff a/ e
$ tensq '{w: 1, b: 3}' -o a/sub/m.npz; echo 'Read me.' | tee a/README > e/README
$ tensq diff a e --only w; tensq diff a e --only '*.npy'; tensq diff a e --exclude README --exclude 'sub/*#b'
$ tensq diff a e --exclude README | head -1
sub/m.npz#b: 1 of 1 elements (100%) not equal
? 1

$ mkdir a e; echo 1 | tee a/x.json > e/x.json; mkfifo a/p.npy e/p.npy
$ tensq diff a e --exclude p.npy; tensq diff a e -q
? 2 p.npy 'a pipe, socket or device'

$ mkdir a; echo 1 > a/x.json; mkfifo a/p.npy; tensq info a
file      dtype  shape  bytes
a/x.json  int64  ()         8
? 2 a/p.npy 'a pipe, socket or device'

$ mkdir a e; tensq diff a e
? 2 'nothing to compare'

# --update.
$ tensq 1.0 --expect g.npy --update; touch -d 2020-01-01 g.npy
$ tensq 1.01 --expect g.npy --update --atol 0.1; date -r g.npy +%Y
$ echo 2.5 > a.json; tensq diff a.json g.npy --update; tensq x g.npy
2020
2.5
? 0 'wrote the golden g.npy' 'updated the golden g.npy'

$ tensq 'f32([1])' -o g.json --to typed-json; tensq 'f32([2])' --expect g.json --update -q; cat g.json
{"dtype":"float32","shape":[1],"data":[2.0]}

$ echo 1 > g.json; tensq 'zeros([0, 3])' --expect g.json --update -q || { cat g.json; ls -A; }
1
g.json
? 0 'would not read back equal' '(0, 3)'

$ tensq '{a: 1}' --expect g.npz --update --only a
? 2 --only

$ tensq '{a: 1, b: 1}' -o g.npz; tensq 2 --expect 'g.npz#a' --update
? 2 member

$ tensq 'arange(2e6)' --to npy | tensq 'x + 1' --expect g.npy --update -o out.npy -q; cmp g.npy out.npy

# The output may be an input.
$ tensq 'arange(3)' -o own.npy; tensq 'x + 1' own.npy -o own.npy --expect next.npy --update -q
$ tensq 'x + 0' own.npy -o own.npy --expect next.npy && tensq x own.npy
[1,2,3]

# No output names the golden.
$ tensq 1 -o g0.npy; ln -s g0.npy link.npy; mkdir d
$ refused() { tensq -q "$@" 2>> errors || test $? = 2; }
$ refused 2 --expect g0.npy -o link.npy; refused 2 --expect g0.npy --junit d/../g0.npy
$ refused '[2, [3]]' --expect g0.npy -o 'g{}.npy'; refused 2 --expect new.npy --update -o ./new.npy
$ refused diff d d --plot d/p.png
$ grep -c 'over the golden' errors; tensq x g0.npy
5
1

# Reports for programs.
$ tensq '{"a<&\"": [1.0], b: 1}' -o a.npz; tensq '{"a<&\"": [inf], b: 1}' -o e.npz
$ cases() { python3 -c 'import xml.etree.ElementTree as t; print([(c.get("name"), [x.tag for x in c]) for c in t.parse("r.xml").iter("testcase")])'; }
$ tensq diff a.npz e.npz --junit r.xml -q || cases
$ tensq diff a.npz $'absent\e\xff' --junit r.xml 2> /dev/null || cases
$ tensq '1 +' --expect e.npz --junit r.xml --json 2> /dev/null | jq -c '[.equal, .tensors, has("error")]' || cases
[('a<&"', ['failure']), ('b', [])]
[('absent\\x1b\\xff', ['error'])]
[false,[],true]
[('e.npz', ['error'])]

$ tensq '[-2**63, 0]' -o a.npy; tensq '[2**63 - 1, 0]' -o e.npy; tensq diff a.npy e.npy --json
~ "max_abs_error":18446744073709551615,
~ "worst_index":[0],"actual":-9223372036854775808,
? 1

$ tensq 0.0 -o e.npy; tensq '0.1 + 0.2' --expect e.npy --json
~ "max_abs_error":0.30000000000000004,"max_rel_error":"Infinity",
? 1

$ printf '{"\\u001b[2J": 1}' > a.json; echo '{}' > e.json; tensq diff a.json e.json
\x1b[2J: only in the actual, not in the golden
? 1

$ tensq 'zeros([2, 3, 4])' -o e.npy; tensq 'x + (arange(4) == 1)' e.npy --expect e.npy -q --plot d.png || head -c 4 d.png | tail -c 3; echo
PNG

# The warning about zeros.
$ echo '[0.001, 0, 5]' > e.json
$ for flags in '--atol 5' '--rtol 1' '--rel-l2 1' '--max-mismatch 2' '--atol 0.01 --max-mismatch 1' '--atol 4' '--max-mismatch 1' '--atol 9 --rel-l2 0.5'; do
$   tensq diff e.json e.json $flags 2>&1 | grep -c 'all zeros' || true
$ done | xargs
$ tensq 'zeros([3])' -o z.npy; tensq diff z.npy z.npy --atol 1
1 1 1 1 1 0 0 0

# Options.
$ tensq 1 -o g.npy
$ for flags in --rtol=-1 --atol=nan --atol=1x --ulp=1.5 --max-mismatch=0.5 --max-mismatch=101% --tol=x --tol=x:rtoll=1 '--bits --ulp=1' -e; do
$   tensq 1 --expect g.npy $flags 2>> errors || test $? = 2
$ done
$ grep -c error: errors
10

$ tensq 1 --rtol 1
? 2 '--rtol goes with'

$ tensq diff a.npy
? 2 'two inputs'

# A result, a report and a plot do not replace one another.
$ echo 1 > e.json; tensq 2 --expect e.json -o r.png --plot ./r.png
? 2 same file

$ echo 1 > e.json; tensq 1 --expect e.json -o /dev/null --junit /dev/null

# Untyped text equals a narrow float only if it spells that value.
$ same() { echo "$2" > g.json; tensq "$1" --expect g.json -q && echo -n y || echo -n n; }
$ same 'bf16(1000)' 1000; same 'bf16(1000)' 1001; same 'bf16(1000)' 1001.0; same 'f16(0.1)' 0.1
$ same 'f16(0.1)' 0.09998; same 'f16(0.1)' 0.10001; same 'f32(0.1)' 0.10000000149; echo
ynnyyny

$ mkdir a b; for side in a b; do tensq 1 -o $side/v.npy; echo $side > $side/.DS_Store; done
$ tensq diff a b; tensq 1 -o a/.w.npy; tensq 2 -o b/.w.npy; tensq diff a b -q || echo $?
1

# A report never replaces an input.
$ tensq 1 -o a.npy; cp a.npy b.npy; ln -s a.npy link.xml
$ for report in '--junit a.npy' '--junit link.xml' '--plot a.npy'; do
$   tensq diff a.npy b.npy $report 2> /dev/null || echo -n $?
$   tensq x a.npy --expect b.npy $report 2> /dev/null || echo -n $?
$ done; echo; cmp a.npy b.npy
222222

$ tensq '{w: 1}' -o s.safetensors; tensq '{w: 2}' -o a.npz; tensq 1 -o k.npy; mkdir old; cp s.* k.npy old
$ echo '{"weight_map": {"w": "s.safetensors"}}' > m.index.json
$ tensq diff k.npy:zz a.npz --junit k.npy 2> /dev/null || echo -n $?
$ tensq x a.npz --expect k.npy:zz --junit k.npy 2> /dev/null || echo -n $?
$ tensq diff none.npy m.index.json --junit s.safetensors 2> /dev/null || echo -n $?
$ tensq x a.npz --expect m.index.json -o s.safetensors 2> /dev/null || echo $?
$ cmp k.npy old/k.npy; cmp s.safetensors old/s.safetensors
2222

# A folder is updated with copies of the files that fail, and loses no golden.
$ mkdir -p a/new/deep e; tensq 1.0 -o a/near.npy; tensq 1.01 -o e/near.npy; tensq 2 -o e/old.npy
$ tensq '[1]' -o a/new/deep/q.npy.gz; printf 'Title\n\nk;v\na;1,5\n' > a/t.csv; printf 'k,v\nb,1\n' > e/t.csv
$ tensq diff a e --update --atol 0.1 2>&1; cmp a/t.csv e/t.csv; cmp {a,e}/new/deep/q.npy.gz
$ tensq inputs e/near.npy e/old.npy; tensq diff a fresh --update -q; tensq diff a fresh
tensq: updated the golden e/new/deep/q.npy.gz
tensq: updated the golden e/t.csv
tensq: kept the golden e/old.npy, which the actual lacks
[1.01,2]

$ mkdir -p a/sub e; tensq 1 -o a/p.npy; tensq 2 -o e/p.npy; tensq 1 -o a/sub/q.npy; echo '[1,' > a/z.json
$ tensq diff a e --update -q || { tensq x e/p.npy; ls -A e; }
$ tensq diff a e --update -q --exclude z.json; ls -A e
2
p.npy
p.npy
sub
? 0 z.json

$ mkdir a e; tensq '{v: 1, w: 1}' -o a/m.npz; tensq '{v: 2, w: 2}' -o e/m.npz; tensq diff a e --update -q --only v
? 2 m.npz 'whole files'

$ mkdir a; tensq nan -o a/p.npy; tensq diff a e --update --no-nan -q || ls
a
? 0 NaN

$ mkdir -p a/e; tensq 1 -o a/p.npy; tensq diff a a/e --update
? 2 'lies in'

# No tolerance applies to text, or to the plain numbers of a checkpoint.
$ tensq '{step: 7, tag: "a", w: [1.0], k: ["p", "q"]}' -o a.pt
$ tensq '{step: 8, tag: "b", w: [2.0], k: ["p", "r"]}' -o e.pt
$ tensq diff a.pt e.pt --atol 5 --order file | grep -v '^ '
step: 1 of 1 elements (100%) not equal
tag: it is 'a', expected 'b'
k[1]: it is 'q', expected 'r'
3 of 5 tensors failed
? 1

$ printf 'k\na\n"\033[2J<b>"\nc\n' > a.csv; printf 'k\na\nb\nd\n' > e.csv
$ tensq diff a.csv e.csv --junit r.xml || grep -c $'\033\\|<b>' r.xml
k: the text differs in 2 of 3 places, first at [1]: '\x1b[2J<b>', expected 'b'
0
? 1

$ tensq '[{k: "a", n: 1}]' --expect e.csv --update -q; tensq '[{k: "a", n: 1}]' --expect e.csv
$ cat e.csv
k,n
a,1
