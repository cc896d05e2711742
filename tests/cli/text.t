# Text comes back as it came: quoted only where it must be, and never a formula.
$ printf 'a,b\n"x, y",1\n"say ""hi""",2\n pad ,3\n"two\nlines",4\n,5\nNA,6\n007,7\n-2.5,8\n-,9\n' > t.csv
$ printf "'=1+1,10\n''@a,11\n'plain,12\n\"#1\",13\nü;\t,14\n" | sed 's/\t,/\tz,/' >> t.csv
$ tensq x t.csv --to csv | cmp - t.csv; tensq x.a t.csv
["x, y","say \"hi\""," pad ","two\nlines","","NA","007","-2.5","-","=1+1","'@a","'plain","#1","ü;\tz"]

$ tensq '{a: ["=1", "+1", "-1+1", "@a", " =1", "\t1"], b: [1, 2, 3, 4, 5, 6]}' --to csv | tr -d '"' | cut -c1 | uniq
$ tensq '[["=a", 1], ["b", 2]]' --to csv; tensq '"=a"' --to csv
a
'
'=a,1
b,2
'=a

# Blanks around text belong to it, unless the header shows that they only set the cells apart.
$ printf 'k,v\n a ,1\n' | tensq x.k; printf 'v, k \n1, a \n' | tensq x.k
$ printf 'k,v\n a ,1\n' | tensq --stream x.k; tensq '[[" a", "b"]]' --to csv
[" a "]
["a"]
" a "
" a",b

# Strings that all look like values are quoted, and in one column so is what looks like several.
$ tensq '{zip: array(["007", "1e3"]), n: [1, 2]}' --to csv
$ tensq '{room: array(["Room 12", "a;b", "", "Hall 3"])}' -o t.csv; tensq x t.csv
zip,n
"007",1
"1e3",2
{"room":["Room 12","a;b","","Hall 3"]}

# As pandas writes them: one column of words with numbers in them, and a table of nothing but text.
$ printf 'room\nRoom 12\nHall 3\nRoom 7\n' > a.csv; tensq x a.csv
$ printf 'name,unit\nh,m\nann,kg\n' | tensq x
$ printf 'id,street\n1,12 #4 Main St\n2,Elm\n' | tensq x.street
{"room":["Room 12","Hall 3","Room 7"]}
{"name":["h","ann"],"unit":["m","kg"]}
["12 #4 Main St","Elm"]

$ printf 'b\na\nb\n' | tensq --no-header 'unique(x, return_counts=true)'
[["a","b"],[1,2]]

# Too few bytes for the cells, so no room is made for them.
$ printf 'a,b,c,d,e,f,g,h\n1\n1\n1\n' | tensq --no-header x
? 2 "line 2" "1 of the 8 columns"

# Without a header, only quotes show that a semicolon is no separator.
$ tensq 'array([["2;a", "b"]])' --to csv | tensq --no-header x
[["2;a","b"]]

# Labels that look like units are no row of units.
$ printf 'size,grade\nm,A\n12,1\nxl,B\n' | tensq x
{"size":["m","12","xl"],"grade":["A","1","B"]}

$ printf 'code\nlow\n12\nhigh\n' | tensq --header x.code
["low","12","high"]

$ printf 'code,zip\nA1,K1A\n12,123\n13,14\n' | tensq x.zip
["K1A","123","14"]

$ printf 't,v\ns,m3\n1,2\n3,over\n' > log.csv; tensq x.t log.csv; tensq x.v log.csv
[1,3]
["2","over"]

# An index of text stays, and takes no part in arithmetic.
$ printf ',v,w\nann,1,2\nbob,3,4\n' > t.csv
$ tensq 'concat([x[1:], x[x.index == "ann"]])[["w"]] * 2' t.csv --to csv; tensq 'sum(x)' t.csv
,w
bob,8
ann,4
10

# Arithmetic shows the first cell that is no number, and so do max and a comparison with a number.
$ printf 'v\n1\n2\noops\nworse\n' > t.csv
$ for p in 'x.v + 1' 'max(x.v)' 'x.v > 1' 'isin(x.v, [1])' 'concat([x.v, [1]])' 'f32(x)'; do
$   tensq "$p" t.csv 2>&1 | grep -c "line 4.*'oops'" || test $? = 2
$ done | uniq -c | tr -s ' '
 6 1

# A column that is mostly numbers is not quietly ordered by its spelling, or left out of groups.
$ printf 'k,v\na,9\na,10\nb,1O\n' > t.csv
$ for p in 'sort(x.v)' 'sort_values(x, "v")' 'groupby(x, "k").mean()'; do
$   tensq "$p" t.csv 2>&1 | grep -c "line 4.*'1O'" || test $? = 2
$ done | uniq -c | tr -s ' '
$ tensq 'x.v = x.v.strip(); [sort(x.v), groupby(x, "v").count().count]' t.csv
 3 1
[["10","1O","9"],[1,1,1]]

$ tensq '["b", "a"]' -o t.npy; tensq 'sum(x)' t.npy
? 2 t.npy "'b'"

$ echo '[{"k": "a"}, {"k": 1}]' | tensq x.k
? 2 '"a"'

$ echo '{"k": ["a\u0000b", "c"], "n": 1}' > a.json; tensq x.n a.json; tensq x.k a.json
1
? 2 NUL

# The methods of strings apply to each element.
$ echo '["Oslo", "oslo ", null, "Rome"]' > a.json
$ tensq '[x.strip().lower(), x.startswith("O"), endswith(x, ("o", "e")), fnmatch(x, "*s*")]' a.json
$ tensq '[unique(drop_none(x.strip().lower())), x.find("m"), fill_none(x, "?"), x.dtype]' a.json
[["oslo","oslo",null,"rome"],[true,false,null,false],[true,false,null,true],[true,true,null,false]]
[["oslo","rome"],[-1,-1,null,2],["Oslo","oslo ","?","Rome"],"text"]

$ tensq '[where([true, false], "y", "n"), sort(["b", "B", "é", "a"]), isin(["a", "q"], ["q"])]'
$ tensq '[setdiff1d(["b", "a", "c"], ["c"]), searchsorted(["a", "c"], "b"), stack([["a"], ["b"]])]'
[["y","n"],["B","a","b","é"],[false,true]]
[["a","b"],1,[["a"],["b"]]]

# Rows of JSON, with lists and records in them, stay rows.
$ printf '{"k":"a","v":[1],"m":{"n":1}}\n{"k":"b","v":[],"m":{"n":2}}\n{"v":[2,3],"m":{"n":3}}\n' > a.jsonl
$ tensq 'x[x.m.n > 1]' a.jsonl --to jsonl; tensq '[len(x[x.k == "a"]), len(concat([x[:1], x[1:]]))]' a.jsonl
{"k":"b","v":[],"m":{"n":2}}
{"k":null,"v":[2,3],"m":{"n":3}}
[1,3]

$ printf 'k,v\na,1\n' | tensq 'x[0]'
{"k":"a","v":1}

$ tensq '{a: [1, 2], b: [1]}[:1]'
? 2 "'b'" length

$ tensq '[{a: 1}, {b: 2}]' --to csv
? 2 'item 1' keys

$ printf 'id\n9007199254740993\n' > a.csv; printf 'id\n0.5\n' > b.csv; printf 'id\n' > c.csv
$ tensq 'concat(inputs)' c.csv a.csv; tensq 'concat(inputs)' a.csv b.csv
{"id":[9007199254740993]}
? 2 "'id'" integer

# Groups are only for reducing.
$ printf 'k,v,w\na,1,2\n' > t.csv; tensq 'groupby(x, "K")["w"].sum()' t.csv; tensq 'len(groupby(x, "k"))' t.csv
{"k":["a"],"w":[2]}
? 2 groups 'mean()'

$ tensq 'groupby({k: [1, 1], v: [2 ** 62, 2 ** 62]}, "k").sum()'
? 2 overflow

$ tensq 'sort_values({a: [1], b: [2]}, ["a", "b"], [true])'
? 2 ascending

# A column that the program cannot reach is not parsed, and one that it can is.
$ printf 'a,B,c.d\n1,1e9,3\n' > t.csv; tensq '[x.a, x.c.d]' t.csv:f16 --warnings warn
$ tensq '[x.b, x.shape]' t.csv; tensq 'x.a = x.a + 1' t.csv; tensq 'x.a += 1' t.csv
[[1.0],[3.0]]
[[1000000000.0],[1,3]]
{"a":[2],"B":[1000000000.0],"c.d":[3]}
{"a":[2],"B":[1000000000.0],"c.d":[3]}

$ echo '{"a": 1, "b": [1, oops]}' | tensq x.a
? 2 oops

# Words that spell a float are text among text, wherever they stand.
$ echo '["NaN", null, "-Infinity", "Infinity", "Oslo", "NaN"]' | tensq x
$ printf '{"k": "NaN"}\n{"k": "a"}\n' | tensq 'x.k == "NaN"'; echo '["NaN", 1]' | tensq x
["NaN",null,"-Infinity","Infinity","Oslo","NaN"]
[true,false]
[NaN,1.0]

$ echo '["NaN", 1, "Oslo"]' | tensq x
? 2 Oslo

$ echo '["NaN", NaN, "Oslo"]' | tensq x
? 2 Oslo

$ echo '["Infinity", 1e999, "Oslo"]' | tensq x --warnings ignore
? 2 Oslo

$ yes '{"k": "NaN"}' | head -n 50000 > k.jsonl || true; tensq 'sum(isnan(x.k))' k.jsonl
$ echo '{"k": "a"}' >> k.jsonl; tensq 'sum(x.k == "NaN")' k.jsonl
$ tensq x.k k.jsonl -o k.json; tensq 'unique(x)' k.json
50000
50000
["NaN","a"]
