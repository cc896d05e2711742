"""Programs over a matrix x that, between them, take every path through the executor."""

JOBS = {
    "map": "exp(x) * x + 1",
    "transpose": "x.T + 1",
    "strided": "x[::-1, 1::3] * i8(x[:, :1])",
    "whole_sum": "sum(x)",
    "column_variance": "var(x, axis=0)",
    "row_product": "prod(x, axis=1)",
    "softmax": "softmax(x)",
    "short_softmax": "softmax(x[:, 1::5])",
    "temporaries": "(x - mean(x, axis=0)) / max(abs(x))",
    "joined": "concat([x * 2, x[::-1]]).T + 1",
    "shape_from_values": "arange(count_nonzero(x > 2)) * 2",
    "selected_lists": "r = ragged(x); prod(r[r > 0], axis=1)",
    "sorted_rows": "cumsum(sort(x), axis=1)",
    "tiles": "sum(tiles(x * 2, [7, 9]), axis=(2, 3))",
    "matmul": "x[:, :20].T @ x",
    "broad_matmul": "x[:130] @ x[-140:].T",
    "transform": "rfft(x[:, :360].reshape(-1, 120))",
    "solver": "solve(x[:, :225].reshape(-1, 9, 5, 5) + 9 * eye(5), x[:, :45].reshape(-1, 9, 5, 1))",
}
