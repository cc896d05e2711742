# What nothing can reach is freed: between statements, and between the rounds of a loop.
$ tensq 'permutation(200000, seed=1)' -o p.npy
$ TENSQ_MEMORY=24M tensq 'sum([len(from_offsets(x, arange(200001))[i:]) for i in arange(40)])' p.npy
7999220

$ tensq 'permutation(200000, seed=1)' -o p.npy
$ TMPDIR=/nowhere TENSQ_MEMORY=24M tensq "$(yes 'x = sort(x) + 1; n = len(x[x > 0]);' | head -40) n" p.npy
200000

# A value that has been freed is computed again if it is asked for again.
$ tensq 'n = len(unique(sqrt(arange(999)))); m = 1; n + len(unique(sqrt(arange(999))))'
1998

# A false check can still tell what it compared.
$ tensq -e 'r = unflatten(arange(200), full(100, 2)); t = all(sum(r, 1) < 9); r = 0; n = [0, 1][i8(t)]; t'
? 1 '9 < 9'

# Temporaries stay in memory while the budget has room, and go to scratch files past it.
$ TMPDIR=/nowhere tensq 'sum(cumsum(arange(3000000))[::-1] % 7)'
5999998

$ TMPDIR=/nowhere TENSQ_MEMORY=32M tensq --device cpu 'sum(cumsum(arange(3000000))[::-1] % 7)'
? 2 'cannot make a scratch file in /nowhere'

# Sorts, distinct values and quantiles spill.
$ TENSQ_MEMORY=24M tensq 'p = f64(permutation(1000003, seed=2)); [median(p), len(unique(p // 2)), sort(p)[77], p[argsort(p)[5]]]'
[500001.0,500002,77.0,5.0]

$ TENSQ_MEMORY=1M tensq 'median(rand([10**8], seed=1))'
? 2 'out of memory' '256 times'

# A scratch disk that is full leaves the old output.
$ echo old > out.json; trap '' XFSZ; ulimit -f 4000
$ TENSQ_MEMORY=16M tensq 'median(rand([3000000], seed=1))' -o out.json || cat out.json
old
? 0 'a scratch file in $TMPDIR: cannot write' 'set TMPDIR'

# Weights stream.
$ TMPDIR=/nowhere TENSQ_MEMORY=24M tensq 'i = arange(4000000); [bincount(i % 2, i % 4), histogram(i % 3, 3, weights=i % 3)[0]]'
[[2000000.0,4000000.0],[0,1333333,2666666]]

# What a gather needs whole is mapped when earlier values have taken the memory.
$ tensq 'arange(1e6)' -o d.npy
$ TENSQ_MEMORY=16M tensq --device cpu 'a = cumsum(d[:900000]); p = a[argmax(a)]; q = d[arange(250000) * 7 % 999983]; d[i64(sum(q)) % 5 * 0] + p - max(a)' d=d.npy
0.0

# A task stays small for the distances of all pairs, and for many transposed loads.
$ tensq 'reshape(arange(60000.0), [-1, 3])' -o p.npy; tensq 'ones([3000, 300])' -o x.npy
$ export TENSQ_MEMORY=12M
$ tensq --device cpu 'sum((p[:, None] - p[:50]) ** 2, -1)' p=p.npy -o d.npy; tensq 'x[-1, -1]' d.npy
$ printf 's = x.T[:200]\nfor i in range(1, 40):\n    s = s + x.T[i:i + 200]\ns\n' > s.tq
$ tensq --device cpu -f s.tq x.npy -o s.npy; tensq 'unique(x)' s.npy
10746067500.0
[40.0]
