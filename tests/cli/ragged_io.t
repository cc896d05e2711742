# Unequal lists and null come back as they were written.
$ for text in '[[1,2,3],[],[4,5]]' '[1.5,null]' '[null,[],[[true],null]]' '[[],[[]]]' null; do
$   echo "$text" | tensq x
$ done
[[1,2,3],[],[4,5]]
[1.5,null]
[null,[],[[true],null]]
[[],[[]]]
null

# Null has no say in the dtype.
$ for text in '[null,true]' '[[null],[1,2]]' '[null]' '[[],null]' '[null,{"re":0,"im":1}]'; do
$   echo "$text" | tensq x.dtype
$ done
"bool"
"int64"
"float64"
"float64"
"complex128"

$ echo '[[0.1, null], [16777217]]' > a.json; tensq '[x.dtype, x]' a.json:f32
["float32",[[0.1,null],[16777216.0]]]

$ echo '[[1], [null, 300]]' > a.json; tensq x a.json:u8
? 2 'line 1, column 14' 300 uint8

$ echo '[[1], [2, 3]]' > a.json; tensq x a.json:i8:3
? 2 'unequal length' dense

$ tensq '{r: r, n: n}' --arg 'r=[[1, null], []]' --arg n=null
{"r":[[1,null],[]],"n":null}

$ printf '[[1],\n [],\n 2]' | tensq x
? 2 'line 3, column 2' 'mixes arrays and numbers'

# Records of columns.
$ cat > events.jsonl <<'END'
$ {"run": 1, "jets": [{"pt": 50, "hits": [1, 2]}, {"pt": 20, "hits": []}], "note": "first"}
$ {"run": 1, "jets": []}
$ null
$ {"jets": [null, {"pt": 35}], "met": {"phi": 0.5}}
$ END
$ tensq '{run: x.run, jets: x.jets, phi: x.met.phi}' events.jsonl
$ tensq x.pt events.jsonl#jets --to jsonl
{"run":[1,1,null,null],"jets":{"pt":[[50,20],[],null,[null,35]],"hits":[[[1,2],[]],[],null,[null,null]]},"phi":[null,null,null,0.5]}
[50,20]
[]
null
[null,35]

$ printf '{"a": [1], "b": 1}\n{"b": null}\n{"a": 2}\n' > a.jsonl; tensq x.b a.jsonl
[1,null,null]

$ printf '{"a": [1], "b": 1}\n{"b": null}\n{"a": 2}\n' > a.jsonl; tensq x.a a.jsonl
? 2 'line 3, column 7' "field 'a' mixes"

# Writing.
$ echo '[[NaN, null], [-Infinity]]' | tensq x --strict-json
[["NaN",null],["-Infinity"]]

$ echo '[[1], []]' | tensq x -o a.jsonl; cat a.jsonl; tensq x a.jsonl
[1]
[]
[[1],[]]

$ echo '[[1], []]' | tensq x --to typed-json
? 2 typed-json 'dense(' 'fill_none('

$ echo '{"a": 1, "b": [1, null]}' | tensq x --to typed-json
? 2 typed-json 'dense(' 'fill_none('

$ echo '[[1], []]' | tensq '{a: x, b: 2}' --to table
record of 2 fields
a  int64 2 x var
  [0]  [1]
  [1]  []
b  int64 ()  2

# A long text is read and written in blocks, whatever the number of threads.
$ seq 100000 | sed 's/.*[05]$/[]/; s/.*7$/null/; s/.*3$/[&,null,&]/; s/^[0-9]*$/[&]/' > a.jsonl
$ for threads in 1 5; do tensq x a.jsonl --to jsonl --threads $threads | cmp - a.jsonl; done
$ sed -n 99993p a.jsonl
[99993,null,99993]

$ seq 100000 | sed 's/.*0$/null/' > a.jsonl; tensq x a.jsonl --threads 3 > /dev/full
? 2 'cannot write' 'No space left'
