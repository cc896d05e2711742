# Names.
$ for n in 1 2 3 4; do echo $n > $n.json; done
$ tensq '[x, y, z]' 1.json 2.json 3.json
$ tensq 'sum(inputs) * k' ?.json k=2.json
$ echo 10 | tensq 'x + a' a=4.json
$ echo 10 | tensq 'x - y' 4.json -
$ tensq 0 unused=1.json
[1,2,3]
20
14
-6
0

$ echo 1 > a.json; tensq 'x + y' x=a.json a.json
? 2 "'x'" twice

$ echo 1 > a.json; tensq k k=a.json --arg k=1
? 2 "'k'" twice

$ echo 1 | tensq 'x + y' - -
? 2 pipe twice

$ echo 1 | tensq 'x + a' a=/dev/stdin
? 2 pipe twice

$ tensq 'y'
? 2 y=PATH

$ tensq 'inputs'
? 2 'none is given'

# An unnamed input must be mentioned, though it need not be reached.
$ for n in 1 2 3 4; do echo $n > $n.json; done; tensq 'x + y + z' ?.json
? 2 4.json inputs

$ echo 1 > a.json; tensq 'x = 2; x' a.json
? 2 'never uses' a.json

$ echo 1 > a.json; tensq '[x for x in [2]]' a.json
? 2 'never uses' a.json

$ echo 1 > a.json; tensq '[x for c in []]' a.json; tensq 'x = x + 1; x' a.json
[]
2

# An argument that names a file is that file.
$ echo 1 > 'k=v.json'; echo 2 > 'a#b:f32'; echo '{"b": 3}' > a
$ tensq '[x, y]' k=v.json 'a#b:f32'; tensq x 'a#b:f64'
[1,2]
3.0

# Members, dtypes and shapes.
$ echo '{"w": [1, 2, 3, 4, 5, 6]}' > m.json; tensq w 'w=m.json#w:u8:-1x3' --to typed-json
{"dtype":"uint8","shape":[2,3],"data":[1,2,3,4,5,6]}

$ echo '{"weight": 1}' > m.json; tensq x 'm.json#wieght'
? 2 wieght weight

$ echo '[1, 300]' > a.json; tensq x a.json:u8
? 2 a.json 300 uint8

$ echo '[1, 2, 3]' > a.json; tensq x a.json:i8:2x-1
? 2 a.json

$ tensq 1 -o a.npy; tensq x a.npy:f32
? 2 int64 float32

$ echo '[18446744073709551615, -1]' | tensq x
? 2 :f64

$ echo '{"a": 1, "a": 2}' | tensq x
? 2 'duplicate key "a"'

$ echo '{"name": "run", "n": 2}' > a.json; tensq x.n a.json; tensq 'x.name + 1' a.json
2
? 2 string

# Formats go by content, then by name.
$ tensq 'arange(2)' --to npy > a.json; tensq x a.json
$ echo '[1, 2]' > a.JSONL; tensq x a.JSONL
$ echo '[1, 2]' | tensq x --from jsonl
$ printf '1 2\n3' | tensq x --from json
[0,1]
[[1,2]]
[[1,2]]
[1,2,3]

$ tensq 'x'
? 2 'standard input' empty

$ printf ' \n\t\n' | tensq x
? 2 empty

$ mkdir d; tensq x d
? 2 d: folder

$ tensq 'arange(2)' -o a.npy; echo junk >> a.npy; tensq x a.npy
? 2 a.npy

# A closed standard input is not the next file to be opened.
$ tensq 1 -o a.npy; tensq 'a + x' a=a.npy <&-
? 2 'standard input'

# The reader waits until it has seen output, so the file changes during the run.
$ tensq 'arange(1000000)' -o a.npy
$ tensq x a.npy | { head -c 1; touch -d 2001-01-01 a.npy; cat; } > /dev/null
? 2 a.npy changed

$ tensq 'arange(4000000)' -o a.npy
$ tensq x a.npy --threads 2 | { head -c 1; truncate -s 1000 a.npy; cat; } > /dev/null
? 2 changed

# The header of another format is not taken for elements.
$ printf 'RIFF\0\0\0\0WAVEfmt ' > d.wav; tensq 'len(x)' d.wav:i16 --from raw; tensq x d.wav:i16
8
? 2 WAV '--from raw'

$ tensq 'i16([16256])' -o a.npy; tensq x a.npy:bf16
? 2 int16 --to\ raw

$ echo '["1.5", "2"]' | tensq x -:f64
[1.5,2.0]

$ tensq '[f32([1]), 2, {a: u8(3)}, "s", null]' --to typed-json > a.json
$ tensq '[x[0], x[2]]' a.json --to typed-json
[{"dtype":"float32","shape":[1],"data":[1.0]},{"a":{"dtype":"uint8","shape":[],"data":[3]}}]

$ printf 'a = 1 # one\rb = 2\ra + b\r' > program; tensq -f program
3
