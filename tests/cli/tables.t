# Text that is not JSON is a table, from a pipe too.
$ seq 4 | tensq 'prod(x)'; tensq 'x + y' <(printf '1 2\n') <(printf '1\n2\n')
$ echo 5 | tensq x; echo 5 | tensq x --from csv
24
[[2,4]]
5
[5]

# A column is found by its exact name, then as an attribute, then by a unique likeness.
$ printf 'Temp,"Volt ",T,t,Shape\n1,2,3,4,5\n' > t.csv
$ tensq '[x.temp, x[" VOLT"], x.T, x.t, x.shape, x["shape"]]' t.csv; tensq x 't.csv#TEMP'
[[1],[2],[3],[4],[1,5],[5]]
[1]

$ printf 'Temp,TEMP\n1,2\n' | tensq x.temp
? 2 "'Temp' or 'TEMP'" 'exact name'

$ echo '{"Temp": 1}' | tensq x.temp
? 2 'no field'

# Where a tensor is needed, a table is its matrix.
$ printf 'a,b\n1,0.5\n3,1.5\n' > t.csv
$ tensq '[sum(x, axis=0), x.T, concat([x, x]).shape, array([x, x]).shape]' t.csv
$ tensq x t.csv -o t.npy; tensq x t.npy
[[4.0,2.0],[[1.0,3.0],[0.5,1.5]],[4,2],[2,2,2]]
[[1.0,0.5],[3.0,1.5]]

$ printf 'a,b\n1,2\n3,4\n' | tensq '[x[1], x[:, 1], x[x.a > 1]]'
[[3,4],[2,4],{"a":[3],"b":[4]}]

$ tensq 'sum([x, y], axis=1)' <(printf 'a,b\n1,2\n3,4\n') <(printf 'a,b\n5,6\n')
[[4,6],[5,6]]

# Elementwise work keeps the columns, unless an operand has axes.
$ printf 'a,b\n1,2\n3,6\n' > t.csv
$ tensq '[x * 2, sum(x + x), f32(x).A, x - mean(x, axis=0), x * [1, 10], len(x)]' t.csv
[{"a":[2,6],"b":[4,12]},24,[1.0,3.0],[[-1.0,-2.0],[1.0,2.0]],[[1,20],[3,60]],2]

$ printf 'a,b\n1,2\n3,6\n' | tensq 'sum(x + {a: [[1], [2]], b: 0})'
? 2 'found a record'

$ printf 'a,b\n' | tensq '[x.shape, sum(x)]'
[[0,2],0.0]

# Text is an error only when it is used.
$ printf 'who,v\nAda,1\nBo,2\n' > t.csv; tensq '[keys(x), sum(x.v)]' t.csv; tensq 'sum(x)' t.csv
[["who","v"],3]
? 2 't.csv: line 2, column 1' "'who'" "'Ada'"

$ printf 'n,v\n1,0.5\n' > t.csv; tensq '[x.n, x.n.dtype]' t.csv:u8; tensq x.v t.csv:u8
[[1],"uint8"]
? 2 'line 2, column 2' 0.5 uint8

$ printf 'a\0,\0b\0\n\0' > t.csv; tensq x t.csv
? 2 UTF-16

# Writing
$ tensq '[1.5, nan, -inf]' --to csv; tensq 'sum(arange(4))' --to csv; tensq '[1+2j, 1-2j]' --to csv
$ tensq '{mean: 1.5, n: 2}' --to tsv | tr '\t' '|'; tensq 'chunk(arange(4), 2)' --to csv
1.5
NaN
-Infinity
6
(1.0+2.0j)
(1.0-2.0j)
mean|n
1.5|2
0,1
2,3

$ tensq '{"=cmd()": [true], "a,b": [1], "7": [2]}' -o t.CSV; cat t.CSV; tensq x t.CSV
'=cmd(),"a,b","7"
true,1,2
{"=cmd()":[true],"a,b":[1],"7":[2]}

$ tensq 'x = arange(3); {a: [sum(x), mean(x)], b: [1, 2]}' --to csv
$ tensq '[[min(c), mean(c)] for c in chunk(arange(4), 2)]' --to csv
a,b
3,1
1.0,2
0,0.5
2,2.5

$ tensq '{a: zeros(0), b: zeros(0)}' --to csv; tensq 'zeros([0, 3])' --to csv
a,b

$ tensq '{a: eye(2), b: [1]}' -o '{}.csv'; cat a.csv b.csv
1.0,0.0
0.0,1.0
1

$ tensq 'zeros([2, 2, 2])' -o t.csv || { status=$?; ls; exit $status; }
? 2 '(2, 2, 2)' reshape

$ tensq '{a: [1, 2], b: [1]}' --to csv
? 2 "'b'" '(1,)' '(2,)'

$ tensq '{a: eye(2)}' --to csv
? 2 "'a'" '(2, 2)' '{}'

$ tensq '{a: [1, null]}' --to csv; tensq '{a: [1, [2]]}' --to csv
a
1
NA
? 2 "'a'"

$ tensq '[[1], [2, 3]]' --to csv
? 2 dense

$ tensq 'chunk(arange(3), 2)' --to csv
? 2 'item 1' dense

$ tensq '{"": [1]}' --to csv
? 2 'empty name'

$ printf 'name,v\na,1\nb,2\nc,6\n' | tensq 'sum(x.v) / len(x)'
3.0

# A lone name without rows stays one name.
$ tensq '{"x 1": zeros(0)}' --to csv | tensq x --from csv
{"x 1":[]}

# A first name that is the signature of another kind of file is quoted, and reads back.
$ for name in '\x93NUMPY' 'PK\x03\x04' '\xff\xfe' 'version https://git-lfs'; do
$   printf "\"$name\",b\n1,2\n" > in.csv; tensq x in.csv -o out.csv; cmp in.csv out.csv && tensq x.b out.csv
$ done
[2]
[2]
[2]
[2]

$ tensq '{P: [1], PK: [2]}' --to csv
P,PK
1,2

# JSON is UTF-8 even where a header is not.
$ printf 'caf\xe9,th\xc3\xa9\n1,2\n' > latin.csv; tensq '[x, keys(x)]' latin.csv
[{"caf\\xe9":[1],"thé":[2]},["caf\\xe9","thé"]]

# The options say what the text leaves open.
$ printf 'a|b\n1,5|2\n' | tensq x --sep '|' --decimal ,
$ printf '1,5\n2,5\n' | tensq x --decimal ,
$ printf 'Run 4\nv\n1\n' | tensq x --skip 1
$ for rows in skip nan; do printf 'a,b\n1,2\n,\n3,4\n' | tensq x.a --empty-rows $rows; done
{"a":[1.5],"b":[2]}
[1.5,2.5]
{"v":[1]}
[1,3]
[1.0,NaN,3.0]

$ printf 'Run 4\nv\n1\n' | tensq 'sum(x)'
? 2 title --skip

# A last row of separators alone is never dropped in silence.
$ printf 'a,b\n1,2\n,\n' | tensq x
{"a":[1],"b":[2]}
? 0 --empty-rows

$ printf 'a,b\n1,2\n,\n' | tensq -e 'all(x.a > 0)'
? 2 --empty-rows

# An empty cell rounds no integer.
$ printf 't,v\n1700000000000000001,1\n,2\n' > a.csv; sed s/01,/02,/ a.csv > b.csv
$ tensq x a.csv --to csv; tensq diff a.csv b.csv -q || echo $?
t,v
1700000000000000001,1
NA,2
1

$ printf 't,v\n1700000000000000001,1.5\n' | tensq 'sum(x)'
? 2 "'t'" 'f64(x)'

# Tables meet by name.
$ printf 'a,b\n1,20\n' > x.csv; printf 'b,a\n20,1\n' > y.csv; printf 'a,c\n1,20\n' > z.csv
$ tensq '[x - y, concat([x, y]), allclose(x, y), x - array(y)]' x.csv y.csv
$ tensq 'concat(inputs)' x.csv z.csv
[{"a":[0],"b":[0]},{"a":[1,1],"b":[20,20]},true,[[-19,19]]]
? 2 "'b'"

# An index that means something is kept and compared, but is not calculated with.
$ printf ',v\n2020,1\n2024,2\n' > a.csv; sed s/2024/2025/ a.csv > b.csv
$ tensq '[x * 2, sum(x)]' a.csv; tensq diff a.csv b.csv -q || echo $?
$ tensq 'x + y' a.csv b.csv
[{"index":[2020,2024],"v":[2,4]},3]
1
? 2 indices

# What is cut from a table has no names, and so may not meet columns in another order.
$ printf 'a,b\n1,2\n3,4\n' > x.csv; printf 'b,a\n1,2\n3,4\n' > y.csv
$ for p in 'x[1] == y[1]' 'x - mean(y, axis=0)' 'concat([x[0], y[1]])'; do
$   tensq "$p" x.csv y.csv 2>&1 | grep -c 'different orders' || test $? = 2
$ done
$ tensq '[(x - y)[1:], x[1:] - array(y)[1:], x[:, ::-1] - y, sum(x) + sum(y)]' x.csv y.csv
1
1
1
[{"a":[-1],"b":[1]},[[0,0]],[[1,-1],[1,-1]],20]

$ printf 'a,b\n1,2\n3,4\n' > x.csv; printf 'B,A\n1,2\n3,4\n' > y.csv
$ tensq -e 'x[1] == y[1]' x.csv y.csv
? 2 'different orders'

# Rows of plain floats, with one cell that is not.
$ printf 'a,b,c\r\n1.5,2.5,3.5\r\n1e300, 2.5,9007199254740992\r\n0.5,,7.5\r1.5,2.5,3.5' | tensq x
{"a":[1.5,1e+300,0.5,1.5],"b":[2.5,2.5,NaN,2.5],"c":[3.5,9007199254740992.0,7.5,3.5]}
