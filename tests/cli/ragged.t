# Offsets and counts are checked, and the message has the numbers.
$ tensq 'from_offsets(arange(5), [0, 3, 2, 5])'
? 2 'fall from 3 to 2' 'position 2'

$ tensq 'from_offsets(arange(5), [0, 6])'
? 2 'reach 6' '5 values'

$ tensq 'from_offsets(arange(5), [-1, 2])'
? 2 'start at -1'

$ tensq 'from_offsets(arange(5), [0.0, 2.0])'
? 2 integers float64

$ tensq 'unflatten(arange(5), [2, -1, 4])'
? 2 'position 1' 'below 0'

$ tensq 'unflatten(arange(5), [2**62, 2**62, 2**62, 2**62 + 5])'
? 2 '5 values'

$ tensq 'from_offsets(arange(6).reshape(3, 2), [1, 1, 3])'
[[],[[2,3],[4,5]]]

# Structures that do not fit.
$ tensq '[[1, 2], [3]] + [[1, 2], [3, 4]]'
? 2 'axis 1' 'list 1 has 1 and 2'

$ tensq '[[1, 2], [3]] + [1, 2]'
? 2 'ranks are 2 and 1' '[:, None]' keepdims

$ tensq 'sum([1, [2, 3]])'
? 2 'different depths'

$ tensq '[[1, 2], [3]][:, 1]'
? 2 'index 1' 'length 1' 'axis 1'

$ tensq '[[1, 2], [3]][[[0xffffffffffffffff], []]]'
? 2 18446744073709551615 'length 2'

$ tensq 'sum([[[1], [2, 3]]], axis=(0, 2))'
? 2 neighbouring

$ tensq 'sort([[1], [2, 3]], axis=0)'
? 2 'last axis'

$ tensq 'pad_none([[1], [2, 3]], 2**62)'
? 2 'cannot pad'

# Only a dense tensor will do.
$ tensq 'transpose([[1], [2, 3]])'
? 2 'lengths 1 and 2' 'dense(x'

$ tensq 'flip([1, null])'
? 2 'missing values' fill_none

$ tensq 'max([[1], [2, 3]], axis=1)' -o a.npy; tensq x a.npy
[1,3]

# Missing values.
$ tensq 'x = [1, null, 3]; [where(is_none(x), 0, x), where(x > 1, x, 7), where([true, true, false], x, 9)]'
[[1,0,3],[7,null,3],[1,null,9]]

$ tensq '[dense([[true], []]), dense([[1], []], fill=0.5), fill_none(max(ragged([[]])), 4)]'
[[[true],[false]],[[1.0],[0.5]],4]

$ tensq '[[1, 2.5], [3]]'
[[1.0,2.5],[3.0]]

# A fixed axis keeps its length in a list that has no entries.
$ tensq 'sum([[1], []][..., None], axis=1)'
[[1],[0]]

# -e gives the position within the lists.
$ tensq -e '[[1, 2], [], [3, 9]] < 5' 2>&1
tensq: false for 1 of 4 elements, first at [2, 1]: 9 < 5
? 1

$ tensq -e 'r = [[1, 2], [], [3, 9]]; all(0 < r < 3)' 2>&1
tensq: false for 2 of 4 elements, first at [2, 0]: 3 < 3
? 1

$ echo '[true, null]' | tensq -e x
? 2 'missing values' fill_none

$ tensq -e 'all(drop_none([1, null]) > 0)'; echo passed
passed

# Elementwise work on lists is in the stage of their reduction, and tiles of a file need no temporary.
$ tensq 'arange(9.0)' -o v.npy
$ tensq 'r = from_offsets(x, [0, 4, 4, 9]); sum(exp(r) * r + 1, axis=1)' v.npy --explain | grep -c '^stage'
1
$ tensq 'arange(70 * 50).reshape(70, 50)' -o m.npy
$ tensq 'sum(tiles(x, [64, 64]), axis=(2, 3))' m.npy --explain | grep -c temporary || true
0

# A long list of close integers is ordered by counting.
$ tensq 'x = arange(5000) * 7 % 11; y = argsort(x); [all(y == argsort(f64(x))), all(argsort(x * 9999) == y), all(argsort(x + (2**63 - 11)) == y)]'
[true,true,true]

# Whether anything is missing is found out under --explain too.
$ tensq 'max([[1], [2, 3]], axis=1)' -o a.npy --explain | tail -1; tensq 'max([[1], []], axis=1)' -o a.npy --explain > plan
  store to a.npy
? 2 'missing values'

$ tensq 'num([zeros([10**12]), [1]])'; tensq '[cumulative_sum([1, 2]), cumulative_prod([2, 3])]'
[1000000000000,1]
[[1,3],[2,6]]

$ tensq '[[1, 2], [3]][true]'
? 2 'must be an integer' bool
