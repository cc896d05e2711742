# Nested members, through records and lists. A key with a '/' comes first.
$ tensq '{a: {b: [{c: 1}, {c: 2}]}, "a/b": 3}' -o n.pt
$ tensq x n.pt#a/b; tensq x 'n.pt#/a/b'; tensq x n.pt#a/b/1/c; tensq x 'n.pt#a/[b]'
3
3
2
{"b":[{"c":1},{"c":2}]}

$ tensq '{run: {temp: [1]}}' -o n.h5; tensq x n.h5#run/tmp
? 2 run/tmp temp

$ echo '{"a": {"b": [1, 2]}}' > n.json; tensq x n.json#a/b
[1,2]

# A :DTYPE is a claim about the file.
$ tensq '{a: f32([1]), b: i8([2])}' -o n.h5; tensq x n.h5#a:f32; tensq x.b n.h5:f32
[1.0]
? 2 n.h5#b int8 float32

# Strings are compared exactly.
$ tensq '{name: "a", w: [1.5]}' -o a.pt; tensq '{name: "b", w: [1.5]}' -o b.pt; tensq diff a.pt a.pt
$ tensq diff a.pt b.pt 2>&1
~ it is 'a', expected 'b'
? 1

$ tensq '{name: "a", n: [1]}' -o a.h5 --meta by=me; tensq info a.h5
~ name  text   ()         -
~ by = me

# A golden may be in any format that is written.
$ tensq '{w: f32([1.5]), step: 3}' --expect g.pt --update -q; tensq '{w: f32([1.5]), step: 3}' --expect g.pt
$ tensq 'u8(eye(2))' --expect g.png --update -q; tensq x g.png
[[1,0],[0,1]]

$ tensq 1 -o a.gguf
? 2 gguf 'only read'

$ tensq 1 -o a.onnx
? 2 .pb

$ tensq '{a: [[1], []]}' -o a.pt
? 2 "'a'" ragged

$ tensq 1 -o a.npy; tensq x a.npy --from zarr; echo 1 > b; tensq x b --from zarr
1
? 2 'not a Zarr store'

# A matrix in text or raw bytes may be called .mat.
$ printf '1 0\n0 1\n' > m.mat; tensq x m.mat; tensq 'i16([7])' --to raw > r.mat; tensq x r.mat:i16
[[1,0],[0,1]]
[7]

# A slice that cuts through repeated elements is read in place.
$ tensq 'arange(2000000)' -o a.npy
$ TMPDIR=/dev/null TENSQ_MEMORY=16M tensq 'sum(reshape(broadcast_to(x[:, None], [len(x), 4]), [-1, 1000])[:2, 3:6])' a.npy
754
