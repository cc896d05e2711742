# A failure names its file, the rest go on, and the status is the worst.
$ tensq '[1]' -o a.npy; echo oops > b.npy; tensq '[1, 2]' -o c.npy; tensq '[3]' -o d.npy
$ tensq --each 'print(file); x.reshape(1)' a.npy b.npy c.npy d.npy
a.npy
[1]
c.npy
d.npy
[3]
? 2 b.npy 'c.npy: cannot reshape'

$ tensq 1 -o a.npy; tensq 2 -o b.npy; echo 10 | tensq --each 'assert x < 2; x * k * w' a.npy b.npy w=- --arg k=2
20
? 1 b.npy

# Each run has its own copy of a named input.
$ tensq 1 -o a.npy; tensq '[0]' -o w.npy; tensq --each 'w[0] += x; w' a.npy a.npy w=w.npy
$ seq 2 | tensq --stream 'w[0] += x; w' w=w.npy
[1]
[1]
[1]
[2]

$ mkdir in out; tensq 1 -o in/a.b.npy.gz; tensq 2 -o in/c.json
$ tensq --each '{v: x}' in/* -o 'out/{}.json'; ls out
$ tensq --each '{"file": file, v: x}' in/* -o all.csv; cat all.csv
a.b.json
c.json
file,v
in/a.b.npy.gz,1
in/c.json,2

# No result takes the place of another, or of another input.
$ mkdir a b; tensq 1 -o a/p.npy; tensq 2 -o b/p.npy; tensq --each x a/p.npy b/p.npy -o '{}.json' || ls
a
b
? 0 'same stem'

$ tensq 1 -o a.npy; tensq 2 -o a1.npy; tensq --each 'x + 1' a*.npy -o '{}.npy'
$ tensq --each x a*.npy -o '{}1.npy' || tensq inputs a*.npy
[2,3]
? 0 'over the input a1.npy'

$ echo old > all.jsonl; tensq 1 -o a.npy; tensq --each x a.npy absent.npy -o all.jsonl || cat all.jsonl
old
? 0 absent.npy

$ tensq 1 -o a.npy; tensq --each x a.npy -o all.npz
? 2 '{}'

$ mkdir g; tensq 1 -o a.npy; tensq 2 -o b.npy
$ tensq --each 'x * 2' ?.npy --expect 'g/{}.json' --update -q; cat g/*
$ tensq 3 -o b.npy; tensq --each 'x * 2' ?.npy --expect 'g/{}.json' > /dev/null
2
4
? 1 'fails for b.npy'

$ tensq --each 1 --stream
? 2 --each --stream

# JSON values may share a line or span several, and the last needs no line end.
$ printf '\xef\xbb\xbf{"a": 1} {"a":\n [2,\r\n3]}\n\n{"a": "}\\""}' | tensq --stream x.a
$ printf '1 "a" null\n[2]' | tensq --stream x --from json
1
[2,3]
"}\""
1
"a"
null
[2]

# A bad line is an error with its number, after the earlier results.
$ printf '[1]\n\n[2\n[3]\n' | tensq --stream 'sum(x)'
1
? 2 'line 3'

$ printf '{"a": 1}\n{"b": 1}\n{"a": 2}\n' | tensq --stream x.a
1
? 2 'line 2' "no field 'a'"

$ printf 'a,b\r\n1,2\r\n# note\r\n\r\n3\r\n' | tensq --stream x.a
1
? 2 'line 5' 'ends after 1'

$ printf '1\n2\noops\n' | tensq --stream 'x * 2'
2
4
? 2 'line 3' oops

$ seq 3 | tensq --stream -e 'x != 2'
? 1 'line 2'

# A table's rows are read as those of a file are.
$ printf 'Run 4\n\nTemp;Label;Volt\n°C;;V\n1,5;"a\n""b""";2\n2,5;c;\n' | tensq --stream x
$ printf '1 2 3\n4 5.5 6' | tensq --stream x; printf 'name\nann\nbob\n' | tensq --stream x.name
$ printf ',v\nann,1\n' | tensq --stream x -:f32; printf 'a,b\n' | tensq --stream x
{"Temp":1.5,"Label":"a\n\"b\"","Volt":2}
{"Temp":2.5,"Label":"c","Volt":NaN}
[1,2,3]
[4.0,5.5,6.0]
"ann"
"bob"
{"index":"ann","v":1.0}

$ printf 'size,grade\nm,A\n12,1\nxl,2\n9,B\n' | tensq --stream x.grade
1
2
? 2 'line 5' 'line 2' units

$ printf 'a,b\n1,x\n2,"y,z"\n' | tensq --stream '{b: x.b, twice: x.a * 2}' --to csv
$ seq 2 | tensq --stream '{f"k{x}": x}' --to csv
b,twice
x,2
"y,z",4
k1
1
? 2 'line 2' k1 k2

$ seq 2 | tensq --stream 'print(-x); x'; seq 2 | tensq --stream '[x, x]' --to npy | tensq x
-1
1
-2
2
[[1,1],[2,2]]

$ seq 2 | tensq --stream x -o out.json
? 2 --stream -o
