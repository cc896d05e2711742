# Bars stand on their bins, to an eighth of a row. A count of 1 shows, and negative weights hang.
$ tensq '{counts: [1200, 0, 1, -300, 450], edges: [0, 1, 2, 3, 4, 8]}' --to plot
5 bins   from 0 to 8   min -300   max 1200
1200 ┤████████
     │████████
1000 ┤████████
     │████████
 800 ┤████████
     │████████
 600 ┤████████
 400 ┤████████                           ▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄
     │████████                           ██████████████████████████████████
 200 ┤████████                           ██████████████████████████████████
     │████████                           ██████████████████████████████████
   0 ┤████████          ▁▁▁▁▁▁▁          ██████████████████████████████████
     │                          ████████
-200 ┤                          ████████
     │                          ████████
     └┬───────┬────────┬────────┬────────┬───────┬────────┬────────┬───────┬
      0       1        2        3        4       5        6        7       8

$ tensq '[1, nan, 3, inf, -inf, 2, 2.5]' --to plot
float64 (7,)   min 1   max 3   NaN: 1   +inf: 1   -inf: 1
 NaN ┤            ×
+inf ┤                                     ▲
   3 ┤                        ⠛
     │
     │
 2.5 ┤                                                                         ⣀
     │                                                                     ⢀⡠⠔⠊
     │                                                                  ⢀⠤⠒⠁
     │                                                               ⣀⠔⠊⠁
   2 ┤                                                             ⠒⠉
     │
     │
     │
 1.5 ┤
     │
     │
   1 ┤⣤
-inf ┤                                                 ▼
     └┬───────────┬───────────┬────────────┬───────────┬───────────┬───────────┬
      0           1           2            3           4           5           6

$ tensq '[[1, 2, nan], [inf, 4, -inf]]' --to plot
float64 (2, 3)   min 1   max 4   [N] NaN: 1   [+] +inf: 1   [-] -inf: 1
  │········░░░░░░░░NNNNNNNN
  │········░░░░░░░░NNNNNNNN
0 ┤········░░░░░░░░NNNNNNNN
  │········░░░░░░░░NNNNNNNN
  │++++++++████████--------
  │++++++++████████--------
1 ┤++++++++████████--------
  │++++++++████████--------
  └────┬───────┬───────┬───
       0       1       2
   1 ······░░░░░░▒▒▒▒▒▒▓▓▓▓▓▓██████ 4

# One outlier and one NaN among a million values.
$ tensq 'i = arange(10**6).reshape(100, -1); where(i == 777777, nan, i % 3 - 99 * (i == 123456))' --to plot > a
$ grep -n -e · -e N a | sed -E 's/(█)+/█/g'
1:float64 (100, 10000)   min -99   max 2   [N] NaN: 1   cells of 5 x 134
4:    │█·█
17:    │█N█
24:     -99 ······░░░░░░▒▒▒▒▒▒▓▓▓▓▓▓█ 2

$ tensq 'zeros([0, 3])' --to plot
float64 (0, 3)   empty

# A list is drawn as the tensor that it makes, and a table as its columns.
$ tensq '[sum(c) for c in chunk(arange(8), 4)]' --to plot | sed -n 1p
$ printf 'a,b\n1,2\n3,4\n5,6\n' | tensq x --to plot | sed -n 1p
int64 (4,)   min 1   max 13
* a   o b   3 rows   min 1   max 6

$ tensq 'histogram([1, 2, 2, 5], 4)' --to plot | sed -n 1p
4 bins   from 1 to 5   min 0   max 2

$ tensq 'unstack(ones([2, 3, 4]))' -o 'p{}.PNG'; ls; head -c 4 p1.PNG | tail -c 3; echo
p0.PNG
p1.PNG
PNG

$ tensq 'sum([1, 2])' --to plot
? 2 'shape ()' ravel

$ tensq 'ones([3, 4, 5])' --to plot
? 2 '(3, 4, 5)' moveaxis

$ tensq 'ones([5, 5, 4])' --to plot
? 2 alpha

$ tensq 'ones([2, 2, 2, 3])' --to plot
? 2 '(2, 2, 2, 3)' reshape

$ tensq '[1j]' --to plot
? 2 complex128 abs

$ echo '[1, null]' | tensq x --to plot
? 2 fill_none

$ tensq 'divmod([1, 2], 2)' --to plot
? 2 list histogram '{}'

$ tensq '{a: [1], b: [[1], [2], [3]]}' --to plot
? 2 record field

$ tensq '"text"' --to plot
? 2 string

$ tensq '{c: [1, 2], e: [0, 2, 1]}' --to plot
? 2 rising

$ tensq '{c: [1, 2], e: [0, 2, inf]}' --to plot
? 2 finite counts

# A refusal leaves the old file.
$ echo old > a.png; tensq '[1j]' -o a.png 2> /dev/null || cat a.png
old

$ tensq 'rand([300, 300, 3], seed=1)' --to png -o /dev/full
? 2 /dev/full space

$ tensq 'eye(2)' -o a.png; tensq x a.png --from png
? 2 png

# A table's columns are series. Text is drawn only along the axis.
$ printf 'day,T,n\nMon,1.5,\nTue,2.5,1\nWed,0.5,2\n' > t.csv
$ tensq x t.csv --to plot --x DAY | sed -n '1p;$p' | tr -s ' '
$ tensq x t.csv --to plot --x n | sed -n 1p; tensq x t.csv --to plot --x m
* T o n 3 rows against day min 0.5 max 2.5 NaN: 1
 Mon Tue Wed
⠶ T   3 rows against n   1 with no finite n   min 0.5   max 2.5
? 2 "'m'"

$ tensq '{str(i): [i] for i in range(11)}' --to plot
? 2 'more than 10' 'array(x)'

$ tensq '[1, 2]' --x a
? 2 --x plot
