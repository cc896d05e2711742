$ tensq '{w: f16([[1, 3], [nan, inf], [0, 4]]), "long name": arange(3), none: zeros([0])}' -o m.npz
$ tensq info m.npz; tensq stats m.npz
name       dtype    shape   bytes
w          float16  (3, 2)     12
long name  int64    (3,)       24
none       float64  (0,)        0
name       dtype    shape   bytes  min  max  mean       std  nan  inf  zeros
w          float16  (3, 2)     12    0    4     2   1.58114    1    1      1
long name  int64    (3,)       24    0    2     1  0.816497    0    0      1
none       float64  (0,)        0    -    -     -         -    0    0      0

$ echo '{"r": [[1, null], [5]], "label": "a"}' > a.json; tensq nan -o b.npy
$ tensq stats a.json b.npy --json | jq -c '[.file, .name, .shape, .mean, .zeros, .nan, has("problem")]'
["a.json","r",[2,null],3,0,0,false]
["a.json","label",[],null,null,null,false]
["b.npy","",[],null,0,1,false]

$ tensq info --json < "$FILES/e5m2.npy" | jq -c '[.dtype, .bytes == (.shape | reduce .[] as $n (1; . * $n))]'
["float8_e5m2",true]

$ tensq '[2**63 - 1, 2**63 - 2]' --to npy | tensq stats --json
~ "min":9223372036854775806,"max":9223372036854775807,

# A file that cannot be read does not hide the others.
$ mkdir d; tensq 1 -o d/a.npy; cp "$FILES/truncated.npy" d/b.npy; tensq 2.0 -o d/c.npy; tensq info d
file     dtype    shape  bytes
d/a.npy  int64    ()         8
d/c.npy  float64  ()         8
? 2 d/b.npy truncated

$ tensq 'arange(1e6)' -o a.npy; head -c 5000000 a.npy | tensq info > /dev/null
? 2 truncated

$ tensq 'f32(arange(2e6))' --to npy | TMPDIR=absent tensq stats --json | jq .max
1999999

$ printf '{"\\u001b[2J": 1}' | tensq info
name     dtype  shape  bytes
\x1b[2J  int64  ()         8

# A digest is of the dtype, the shape and the elements, as the docs spell them.
$ tensq 'i16([[1, 2]])' -o a.npy; tensq '["a", "é"]' -o b.npy
$ tensq info --digest --json a.npy b.npy | jq -r .digest > ours
$ for bytes in 'int16 (1, 2)\n\1\0\2\0' 'text (2,)\na\0é\0'; do printf "$bytes" | sha256sum | cut -c-64; done | cmp - ours
$ for text in '[[1], [2]]' '[1, 2]' '[[1, 2], []]' '[[1], [2], []]' '[1, null, 2]' '[1, 2, null]' '[1.0, 2]'; do
$   echo "$text" | tensq info --digest --json | jq .digest
$ done | sort -u | wc -l
7

$ tensq '{a: {w: 1, b: 2}, c: 3}' -o m.json
$ tensq info m.json --only a --exclude '*.b' --json | jq .name; tensq stats m.json --only d
"a.w"
? 2 "--only 'd' matches nothing"

$ tensq 1 --only a
? 2 --only
