$ tensq 'randn([3, 4])'
? 2 seed

$ tensq 'permutation(3, 1)'
? 2 seed

$ for seed in -1 1.5 true; do tensq "rand([2], seed=$seed)" || true; done 2>&1 | grep -c 'seed must'
3

$ tensq 'rand(3, 4, seed=1)'
? 2 brackets

$ tensq 'rand([3], i32, seed=1)'
? 2 int32 randint

$ tensq 'randn([3], c64, seed=1)'
? 2 complex64 'complex(re, im)'

$ tensq 'rand([2, -1], seed=1)'
? 2 negative

$ tensq 'rand([2**40, 2**40], seed=1)'
? 2 large

$ tensq 'randint(3, 3, [2], seed=1)'
? 2 'less than high'

$ tensq 'randint(0, 2.5, [2], seed=1)'
? 2 'high must be an integer'

$ tensq 'randint(0, 257, [2], u8, seed=1)'
? 2 uint8 '0 to 256'

$ tensq 'randint(-1, 2**63 + 1, [2], seed=1)'
? 2 int64

$ tensq 'randint(0, 2, [2], f32, seed=1)'
? 2 float32

$ tensq 'permutation(-1, seed=1)'
? 2 negative

$ tensq 'permutation([4, 5], seed=1)'
? 2 'x[permutation(len(x)'

# Empty, scalar and computed shapes, and a seed from the shell or from data.
$ tensq '[rand([0, 3], seed=1).shape, randn([], seed=1).shape, np.random.rand(2, seed=1).shape]'
$ tensq '[permutation(0, seed=1), permutation(1, seed=1), randint(7, 8, 2, seed=1)]'
$ echo '[2, 3]' | tensq 'array_equal(rand(x, seed=sum(x)), rand([6], seed=s).reshape(2, 3))' --arg s=5
[[0,3],[],[2]]
[[],[0],[7,7]]
true

$ TENSQ_MEMORY=32M tensq 'abs(mean(rand([5 * 10**6], seed=1)) - 0.5) < 0.001'
true
