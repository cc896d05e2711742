# What this version lacks is refused by name, with no guess at another name.
$ tensq 'unique([2, 1])' 2>&1
tensq: error: the function unique is not supported in this version
  unique([2, 1])
  ^
? 2

$ for name in topk median take tile repeat roll einsum rand; do
$   tensq "$name([1])" 2>> errors || test $? = 2
$ done
$ grep -c 'is not supported in this version' errors; grep -c hint errors || true
8
0

$ tensq 'eye(2) @ eye(2)'
? 2 @ 'not supported'

$ tensq 'arange(3).diff()'
? 2 diff 'not supported'

$ tensq 'arange(3).diff'
? 2 diff 'not supported'

$ tensq 'np.random.randn(3)'
? 2 randn 'not supported'

$ tensq help matmul
? 2 matmul 'not supported'

$ tensq 'pad + trace' --arg pad=1 --arg trace=2
3

$ tensq 'arange(3)[[0, 1]]'
? 2 'integer arrays' 'not supported'

$ tensq 'a = arange(3); a[a > 0]'
? 2 masks 'not supported'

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
