# The format is that of --to, or else of the extension.
$ tensq 'eye(2)' -o a.JSON; tensq 'eye(2)' -o a.jsonl; tensq 'u8(1)' --to typed-json -o a.npy
$ cat a.JSON a.jsonl a.npy
[[1.0,0.0],[0.0,1.0]]
[1.0,0.0]
[0.0,1.0]
{"dtype":"uint8","shape":[],"data":[1]}

$ tensq 1 -o result
? 2 result --to

$ tensq 1 -o nowhere/a.npy
? 2 nowhere

$ mkdir d.npy; tensq 1 -o d.npy
? 2 d.npy folder

$ tensq '{a: 1}' -o a.npy
? 2 record '{}'

$ tensq 'chunk(arange(5), 2)' -o a.npy
? 2 'lengths 3 and 2' '{}' dense

$ tensq 'chunk(arange(4), 2)' -o a.npy; tensq x a.npy
[[0,1],[2,3]]

# One file for each item or field.
$ tensq 'unstack(arange(10))' -o 'a{}.json'; tensq 'unstack(arange(11))' -o 'b{}.npy'
$ echo a0* a9* b00* b10*; ls | wc -l; cat a7.json
a0.json a9.json b00.npy b10.npy
21
7

$ tensq '{low: u8([1]), "very high": 2.5}' -o '{}-{}.npy'; ls; tensq '[x.dtype, y]' *.npy
low-low.npy
very high-very high.npy
["uint8",2.5]

$ mkdir out; echo '{"../up": 1, "a/b": 2, "..": 3, "": 4, "%": 5}' | tensq x -o 'out/{}' --to json
$ find . -type f | sort
./out/%
./out/%25
./out/%2E%2E
./out/..%2Fup
./out/a%2Fb

$ tensq 'arange(2)' -o '{}.npy'
? 2 'list or a record' unstack

$ ulimit -n 30; tensq 'chunk(arange(300), 300)' -o '{}.npy'; tensq 'array_equal(concat(inputs), arange(300))' *.npy
true

# All files are written before any takes its name.
$ echo old > a.json; mkdir c.json; tensq '{a: 1, b: 2, c: 3}' -o '{}.json' || ls; cat a.json
a.json
c.json
old
? 0 'tensq: error:' c.json

$ tensq '{a: 1, b: [2] ** -1}' -o '{}.npy' || ls -A | wc -l
0
? 0 'tensq: error:' negative

$ tensq '{a: 1, b: 2}' -o '{}.npy'; tensq '{a: y, b: x}' a.npy b.npy -o '{}.npy'; tensq inputs a.npy b.npy
[2,1]

$ echo old > a.json; (ulimit -f 16; tensq 'arange(100000)' -o a.json) || cat a.json
old
? 0 'tensq: error:' a.json large

$ ln -s target.json link.json; tensq 1 -o link.json; test -L link.json; cat target.json
1

# Written in place.
$ tensq 1 -o -; tensq 2 -o /dev/stdout; tensq 3 -o /dev/fd/5 5>&1; tensq 4 -o /dev/null
$ echo 5 > log; tensq 6 -o /dev/stdout >> log; cat log
$ mkfifo out.json; tensq 7 -o out.json & cat out.json; wait $!; test -p out.json
1
2
3
5
6
7

$ tensq 1 > /dev/full
? 2 'standard output' space

$ tensq 1 --to npy -o /dev/full
? 2 /dev/full space

$ tensq 1 >&-
? 2 'standard output'

$ ulimit -f 1; tensq help functions > help.txt
? 2 'standard output'

# With standard error closed, no message lands in a file.
$ tensq 'arange(100000)' -o a.npy --time 2>&-; tensq 'arange(100000)' --to npy | cmp - a.npy; tensq 'max(x)' a.npy
99999

# A closed pipe ends the run by SIGPIPE, even where that was ignored.
$ trap '' PIPE; { tensq 'arange(10**12)' --to npy || echo $? > status; } | head -c 1 > /dev/null; cat status
141

# A key names a file, never standard output.
$ tensq '{"-": 4}' -o '{}' --to json > shown; cat ./-; wc -c < shown
4
0

# Every name of a descriptor gets JSON by default, wherever it leads.
$ tensq 1 -o /dev/stderr 2> a; tensq 2 -o /proc/self/fd/1 > b; cat a b
1
2
