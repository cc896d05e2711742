# Functions, conditions, loops and updates. tests/oracle/test_scripts.py compares many with Python.

$ printf 'def f(a: int, b=2, *rest, c=3, **more) -> int:\n    """Doc."""\n    return [a, b, rest, c, more]\n[f(1), f(*[4, 5, 6], **{c: 7, d: 8})]' > p.tq; tensq -f p.tq
[[1,2,[],3,{}],[4,5,[6],7,{"d":8}]]

$ tensq 'fs = [lambda v, k=k: v * k for k in (2, 3)]; [f(5) for f in fs]'
[10,15]

$ tensq 'apply = lambda f, v: f(v); [apply(sum, [1, 2]), apply(f32, 1)]'
[3,1.0]

$ tensq '(a, (b, *c)), d = (1, (2, 3, 4)), 5; {a: a, b: b, c: c, d: d}'
{"a":1,"b":2,"c":[3,4],"d":5}

$ tensq '[2**64 - 1, 2**100 // 2**98, -(2**64) % 7]'
[18446744073709551615,4,5]

$ tensq '2**64'
? 2 18446744073709551616

$ tensq '2**127'
? 2 overflow

# Only the branch that is taken is evaluated.
$ tensq 'a = []; 0 if len(a) == 0 or a[0] > 1 else a[5]'
0

$ tensq '1 if arange(3) > 0 else 2'
? 2 'shape (3,)'

$ printf 'for i in range(9):\n    if i == 2:\n        break\nelse:\n    i = -1\ni' > p.tq; tensq -f p.tq
2

$ printf 'if 1:\n        a = 1\n    a = 2\na' > p.tq; tensq -f p.tq
? 2 'line 3' indent

$ tensq 'class A: pass'
? 2 class

$ printf 'try:\n    1\nexcept E:\n    2' > p.tq; tensq -f p.tq
? 2 try

$ printf 'n = 0\ndef f():\n    n += 1\nf()' > p.tq; tensq -f p.tq
? 2 "'n' has no value yet"

$ tensq 'a = arange(4) - 2; a[a < 0] = 0; a[[3, 3]] = [8, 9]; a'
[0,0,0,9]

$ tensq 'a = arange(3); a += 0.5'
? 2 'in place' 'a = a + b'

$ tensq 'a = u8([1]); a[0] = 300'
? 2 'out of range'

$ tensq 'a = arange(3); b = a; a[0] = 5; b'
? 2 "'b' shares" '.copy()'

$ printf 'def clear(v):\n    v[0] = 0\na = ones(2)\nclear(a)\na' > p.tq; tensq -f p.tq
? 2 "'a' shares" '.copy()'

# A view of another part has missed nothing.
$ tensq 'a = eye(2); row = a[1]; a[0] = 7; row'
[0.0,1.0]

$ tensq 'ones(3)' -o a.npy; tensq 'x[0] = 5' a.npy; tensq x a.npy
[5.0,1.0,1.0]
[1.0,1.0,1.0]

$ tensq 'a = [1]; a += [2]'
? 2 extend

$ tensq 'import numpy as np; [[0] * 2 + [1], max(1, 2), round(2.5), 0 or 5, True + True]'
[[0,0,1],2,2,5,2]

$ tensq 'k = "a"; {k: 1}'
? 2 '"k":' '(k):'

# Errors show the calls, and never the library's own text.
$ printf 'def f(a):\n    return flip(a, 3)\ndef g(a):\n    return f(a)\ng(eye(2))' > p.tq; tensq -f p.tq
? 2 'axis 3' 'p.tq, line 2' 'line 4' 'line 5'

$ tensq 'raise ValueError(f"bad {1 + 1}")'
? 2 'ValueError: bad 2'

$ printf 'assert 1 > 2, "first"\nassert true\nassert arange(3) < 2, "second"\nprint("on")\n5' > p.tq; tensq -f p.tq -o out.json || { echo "status $?"; ls; }
status 1
p.tq
? 0 first second 'first at [2]'

$ tensq 'assert 1 < 2'; tensq -e 'assert 1 < 2'; tensq 'print("a", [1.5, 2], {k: "v"}, sep="|")'
a|[1.5,2.0]|{"k":"v"}

$ tensq 'print("note"); arange(2)' --to npy | tensq x
[0,1]
? 0 note

$ tensq 'print(1)' -o out.npy
1
? 2 'no result'

$ mkdir lib far; echo 'from deep import three; twice = lambda v: 2 * v * three' > lib/tools.tq; echo 'three = 3' > far/deep.tq
$ echo 'import tools; tools.twice(4)' > lib/main.tq; TENSQ_PATH=nowhere:far tensq -f lib/main.tq
24

$ echo 'import b' > a.tq; echo 'import a' > b.tq; tensq 'import a'
? 2 'imports itself'

$ tensq 'import os'
? 2 os.tq TENSQ_PATH

$ tensq 'f = lambda n: f(n + 1); f(0)'
? 2 'limit of 256'

$ printf 'a = [1]\nwhile true: a = [a]' > p.tq; tensq -f p.tq
? 2 256

$ printf 's = "ab"\nwhile true: s = s + s' > p.tq; tensq -f p.tq
? 2 string limit

$ printf 'a = []\nwhile true: a.append(1)' > p.tq; TENSQ_MEMORY=32M tensq -f p.tq
? 2 'out of memory'

$ tensq 'svm(eye(2))' 2> err || cat err >&2; ! grep mean err
? 0 "unknown function 'svm'"

$ tensq 'ones(4).unfold(0, 2, 1)'
? 2 sliding_window_view

# Checkpoints.
$ tensq '{"h.0.w": f32([1]), "h.1.w": f32([2]), "h.1.ids": [3], h: 4}' -o m.safetensors --meta note=kept
$ tensq '[x.h, x["h.1"].w, x.get("z", 0), "h.0.w" in x]' m.safetensors
$ tensq 'keys(x)' 'm.safetensors#h.*.w'; tensq info --json 'm.safetensors#*.w' | grep -c '"h\.[01]\.w"'
$ cat m.safetensors | tensq 'x.h[1]' -- '-#*.w'
$ tensq 'del x["h"]; {k[2:]: v for k, v in x.items() if is_floating_point(v)}' m.safetensors -o n.safetensors
$ tensq '{**x, meta: metadata(x)}' n.safetensors
[4,[2.0],0,true]
["h.0.w","h.1.w"]
2
{"w":[2.0]}
{"0.w":[1.0],"1.w":[2.0],"meta":{"note":"kept"}}

$ tensq '{a: 1}' -o m.npz; tensq x 'm.npz#b*'
? 2 "no member matches 'b*'"

$ tensq '{k[0]: v for k, v in {ab: ones(1), ac: zeros(1)}.items()}'
? 2 "two fields get the key 'a'"

$ tensq 'rs = [{w: f32([1, 2]), b: 0.5}, {w: f32([3, 6]), b: 1.5}]; [mean(rs, axis=0), max(rs, axis=0), stack(rs)]'
[{"w":[2.0,4.0],"b":1.0},{"w":[3.0,6.0],"b":1.5},{"w":[[1.0,2.0],[3.0,6.0]],"b":[0.5,1.5]}]

$ tensq 'mean([{a: 1}, {b: 2}], axis=0)'
? 2 keys

$ tensq 're.search("(", "a")'
? 2 pattern

$ tensq 're.search("(a*)*b", "a" * 100 + "cb") and re.fullmatch("(a|aa)+$", "a" * 200 + "c")'
? 2 limit

# Functions of the library that take ragged data.
$ tensq 'r = [[3.0, nan, 4.0], [], [0.0]]; [nansum(r, 1), nanmax(r), nanmean(r[::2], 1), nanvar(r[::2], 1), norm(nan_to_num(r), axis=1)]'
[[7.0,0.0,0.0],4.0,[3.5,0.0],[0.25,0.0],[5.0,0.0,0.0]]

$ tensq 'r = [[0.0, 0.0], [5.0]]; [logsumexp(r, 1), log_softmax(r)]'
[[0.6931471805599453,5.0],[[-0.6931471805599453,-0.6931471805599453],[0.0]]]

# The prompt, on a pipe.
$ tensq 'arange(3)' -o a.npy
$ printf 'k = 2\nx * k\nnope\nfor i in _:\n    print(i)\n\nsum(\n_)\n' | tensq repl a.npy
[0,2,4]
0
2
4
6
? 2 "unknown name 'nope'"

$ printf 'if true:\r\n  a = 2\r\n\r\na\r\n' | tensq repl
2

$ tensq repl -
? 2 'standard input'

# In a script, whatever Python would do otherwise is refused.
$ tensq 'import numpy as np; [np.allclose(1, 1) + np.allclose(1, 1), (3, 0.5), [True, 2], "%-3s|%.1s" % ("a", "bc")]'
[2,[3,0.5],[true,2],"a  |b"]

$ tensq 'import numpy as np; [1, 2] + 1'
? 2 'np.array(items)'

$ tensq 'import numpy as np; [1.0 / n for n in (1, 0)]'
? 2 'division by zero'

$ tensq 'math.sqrt(-1)'
? 2 'no finite value' np.sqrt

$ tensq 'import numpy as np; np.power(10, 19)'
? 2 'out of range for int64'

$ tensq 'import numpy as np; np.reciprocal(np.arange(1, 3))'
? 2 '1 / x'

$ for view in 'np.einsum("ii->i", a)' 'a.conj()' 'np.float64(a)' 'np.diff(a, 0)'; do tensq "import numpy as np; a = np.eye(2); b = $view; b += 1; a" 2>&1 | grep -c "'a' shares" || true; done
1
1
1
1

$ tensq 'd = {"a": 1}; k = d.keys(); d["b"] = 2; list(k)'
? 2 "'k' shares"

$ printf 'import numpy as np\ndef main():\n    print("ran")\n    return 0\nif __name__ == "__main__":\n    main()' > p.tq; tensq -f p.tq
ran

$ tensq 'pad(arange(3), 10**11, mode="wrap")[-5:]'
[2,0,1,2,0]

$ tensq '(n := 2)'
? 2 'statement of its own'

$ tensq '{1, 2}'
? 2 'no sets'
