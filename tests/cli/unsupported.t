# What this version lacks is refused by name, with no guess at another name.
$ tensq 'sort([2, 1])' 2>&1
tensq: error: the function sort is not supported in this version
  sort([2, 1])
  ^
? 2

$ for name in argsort topk median take tile repeat cumsum cumulative_sum einsum rand tiles num; do
$   tensq "$name([1])" 2>> errors || test $? = 2
$ done
$ grep -c 'is not supported in this version' errors; grep -c hint errors || true
12
0

$ tensq 'eye(2) @ eye(2)'
? 2 @ 'not supported'

$ tensq 'arange(3).cumsum()'
? 2 cumsum 'not supported'

$ tensq 'arange(3).cumsum'
? 2 cumsum 'not supported'

$ tensq 'np.random.randn(3)'
? 2 randn 'not supported'

$ tensq help matmul
? 2 matmul 'not supported'

$ tensq 'sort + count' --arg sort=1 --arg count=2
3

$ tensq 'arange(3)[[0, 1]]'
? 2 'integer arrays' 'not supported'

$ tensq 'a = arange(3); a[a > 0]'
? 2 masks 'not supported'

$ tensq '[[1, 2], [3]] + 1'
? 2 ragged '(2,)' '(1,)' 'not supported'

$ tensq '[1, null] + 1'
? 2 'missing values' 'not supported'

$ for word in --expect --header --rtol=1 --update -q --to=npz --from=csv; do
$   tensq 1 "$word" 2>> errors || test $? = 2
$ done
$ for command in diff info stats; do tensq "$command" 2>> errors || test $? = 2; done
$ grep -c 'is not supported in this version' errors
10

$ tensq 1 -o a.safetensors
? 2 safetensors 'not supported'

$ tensq x "$FILES/empty.npz"
? 2 npz 'not supported'

$ tensq x "$FILES/bf16.safetensors"
? 2 safetensors 'not supported'

$ printf 'a,b\n1,2\n' > t.csv; tensq x t.csv
? 2 csv 'not supported'
