# Calls.
$ tensq 'a = arange(6).reshape(2, 3); [a.sum(1), sum(a, dim=1), sum(axis=1, a=a), a.max(axis=0, keepdim=True)]'
[[3,12],[3,12],[3,12],[[3,4,5]]]

$ tensq 'arange(6).reshape((2, 3)).transpose(1, 0).astype(f32)'
[[0.0,3.0],[1.0,4.0],[2.0,5.0]]

$ tensq '[clip([1, 5], a_min=2, a_max=3), subtract(x2=1, x1=5), atan2(x1=0, x2=1), isclose(b=1, a=2)]'
[[2,3],4,0.0,false]

$ tensq 'sum()'
? 2 "needs the argument 'x'" 'sum(x, axis'

$ tensq 'sqrt(1, 2)'
? 2 'at most 1'

$ tensq 'sum([1], 0, dim=0)'
? 2 twice

$ tensq 'sum(axis=0, [1])'
? 2 'without a keyword'

$ tensq 'sum([1], keepdims=1.5)'
? 2 keepdims 'true or false'

$ tensq 'sum(eye(2), [0, -2])'
? 2 'axis 0' twice

$ tensq 'sum(eye(2), 2)'
? 2 'axis 2' 'rank 2'

# Calls that PyTorch would read differently.
$ tensq 'max(eye(2), dim=0)'
? 2 axis=

$ tensq 'min(eye(2), dim=0)'
? 2 axis=

$ tensq 'var(eye(2), dim=0)'
? 2 ddof

$ tensq '[var([1, 3], dim=0, correction=1), var([1, 3], dim=0, ddof=0)]'
[2.0,1.0]

$ tensq 'eye(2).transpose(0, 1)'
? 2 .T swapaxes

$ tensq 'flatten(eye(2), 1)'
? 2 reshape

$ tensq 'arange(4).split(2)'
? 2 size=

$ tensq 'split(arange(4), 2, dim=0)'
? 2 size=

$ tensq 'min(3, 0)'
? 2 minimum

# Attributes.
$ tensq 'a = zeros([2, 3, 4], dtype=c64); [a.shape, a.ndim, a.size, a.dtype, a.T.shape, a.mT.shape, a.real.dtype]'
[[2,3,4],3,24,"complex64",[4,3,2],[2,4,3],"float32"]

$ tensq 'r = {shape: 7, in: 1j}; [r.shape, r.in.imag]'
[7,1.0]

# Indexing.
$ tensq 'a = arange(6); [a[-1], a[1:4], a[::-2], a[4:1:-1], a[-100:2], a[9:], a[::2**63], a[2**63::-2**63]]'
[5,[1,2,3],[5,3,1],[4,3,2],[0,1],[],[0],[5]]

$ tensq 'a = arange(24).reshape(2, 3, 4); [a[1, 2, 3], a[..., 0], a[1, ::2, -1], a[(0, 1)], a[None, ..., None, 1].shape]'
[23,[[0,4,8],[12,16,20]],[15,23],[4,5,6,7],[1,2,3,1]]

$ tensq 'a = [3, 9, 4] * 1; [a[argmax(a)], a[:min(a) - 1]]'
[9,[3,9]]

$ tensq 'arange(3)[3]'
? 2 'index 3' 'length of 3'

$ tensq 'arange(3)[-4]'
? 2 'index -4'

$ tensq 'arange(3)[0, 0]'
? 2 'too many' '(3,)'

$ tensq 'arange(3)[::0]'
? 2 step

$ tensq 'arange(3)[3 / 3]'
? 2 integer //

$ tensq 'eye(2)[..., ...]'
? 2 'only one'

# Lists.
$ tensq '[[1, 2] + (3, 4), len([1, [2, 3]]), [1, 2, 3][::-1], [[1, 2], [3, 4]][:, 0], (5,), ()]'
[[4,6],2,[3,2,1],[1,3],[5],[]]

$ tensq '[1, 2.5]'
$ tensq 'a = 1; [a, 2.5]'
$ tensq 'a = 1; array([a, 2.5])'
[1.0,2.5]
[1,2.5]
[1.0,2.5]

$ tensq '[sum(c) for c in chunk(arange(10), 4)]'
[3,12,21,9]

$ tensq '[p * q for p, q in [[1, 2], [3, 4], [5, 6]] * 1 if p != 3]'
[2,30]

$ tensq 'c = 5; [[c * 2 for c in [1, 2]], c]'
[[2,4],5]

$ tensq 'a = [c for c in [1]]; c'
? 2 "unknown name 'c'"

$ tensq 'prod(chunk(arange(1, 7), 3), axis=1)'
[2,12,30]

$ tensq 'divmod([7], 2) + 1'
? 2 'several results'

# Records.
$ tensq 'r = {z: 1, "a b": [2, 3]}; [keys(r), values(r), r.z, r["a b"], len(r)]'
[["z","a b"],[1,[2,3]],1,[2,3],2]

$ tensq 'bf16(({a: [1, 2], b: {c: 3}} + {b: {c: 4}, a: 1}) / 2)'
{"a":[1.0,1.5],"b":{"c":3.5}}

$ tensq 'r = {w: 1, bias: 2}; [r[k] for k in keys(r) if k != "bias"]'
[1]

$ tensq '{a: 1} + {b: 1}'
? 2 'different keys' "'a'"

$ tensq '{a: 1} + {a: 1, b: 1}'
? 2 'different keys' "'b'"

$ tensq '{a: 1, a: 2}'
? 2 "'a'" twice

$ tensq '{weight: 1}.wieght'
? 2 "did you mean 'weight'"

$ tensq 'sum({a: 1})'
? 2 record 'x["a"]'

# Shapes and counts from data.
$ echo '[1, 4, 2, 3]' | tensq '[reshape(x, [len(x) // 2, 2]), arange(max(x)), zeros(x[::2]).shape]'
[[[1,4],[2,3]],[0,1,2,3],[1,2]]

$ tensq 'zeros(4 / 2)'
? 2 integer //

$ tensq 'zeros([2, -1])'
? 2 negative

# Pieces.
$ tensq '[chunk(zeros([0]), 3), chunk(arange(2), 5), chunk(eye(2), 2, -1)]'
[[[],[],[]],[[0],[1]],[[[1.0],[0.0]],[[0.0],[1.0]]]]

$ tensq 'a = arange(5); [split(a, size=2), split(a, sizes=[1, 4]), split(a, [3]), array_split(a, 3)]'
[[[0,1],[2,3],[4]],[[0],[1,2,3,4]],[[0,1,2],[3,4]],[[0,1],[2,3],[4]]]

$ tensq 'narrow(arange(5), 0, -3, 2)'
[2,3]

$ tensq 'narrow(arange(5), 0, -2, 3)'
? 2 'length 5'

$ tensq 'chunk(arange(3), 0)'
? 2 'at least 1'

$ tensq 'split(arange(5), 2)'
? 2 array_split

# A comprehension over many pieces has no events of elements that the loop would not compute.
$ tensq 'sum([(20 // arange(4))[j] for j in arange(16) % 3 + 1])'
200

$ tensq 'sum([(100 // r)[argmax(r)] for r in i64(eye(16))[arange(16) % 3]])'
1600

$ tensq 'sum([where(all(r > 0), sum(100 // r[r >= 0]), 0) for r in i64(eye(16))])'
0

$ tensq '[sum(100 // r[r >= 0]) for r in tril(ones([16, 16], i64))][-1]'
1600

# Nor does it compute all of a huge tensor for a few of its elements.
$ tensq 'p = permutation(10**12, seed=1); [p[j] for j in arange(20) ** 2][3] == p[9]'
true
