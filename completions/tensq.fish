# Completion of tensq's arguments in fish.

# Made by `make man`:
set -g __tensq_commands \
    diff info stats repl devices help
set -g __tensq_topics \
    functions options
set -g __tensq_functions \
    abs absolute acos acosh adaptive_avg_pool2d add all allclose amax amin angle any append arange \
    arccos arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argpartition argsort \
    argwhere around array array_equal array_split asarray ascontiguousarray asin asinh astype atan \
    atan2 atanh atleast_1d atleast_2d average avg_pool1d avg_pool2d batch_norm bf16 \
    binary_cross_entropy_with_logits bincount bitwise_and bitwise_invert bitwise_left_shift \
    bitwise_not bitwise_or bitwise_right_shift bitwise_xor blackman bmm bool broadcast_arrays \
    broadcast_shapes broadcast_to c128 c64 can_cast cat cbrt cdist ceil cholesky chunk clamp clip \
    clone column_stack complex concat concatenate cond conj conjugate contiguous conv1d conv2d \
    conv3d conv_transpose1d conv_transpose2d convolve copy copysign corrcoef correlate cos cosh \
    cosine_similarity count count_nonzero cov cross cross_entropy cumprod cumsum cumulative_prod \
    cumulative_sum deg2rad degrees delete dense det diag diagonal dict diff digitize divide divmod \
    dot drop_none dstack dtype eig eigh eigvals eigvalsh einsum elu embedding empty empty_like \
    endswith enumerate equal erf exp exp2 expand expand_dims expm1 eye f16 f32 f64 fabs fft fft2 \
    fftfreq fftn fftshift fill_diagonal fill_none filter finfo fix flatnonzero flatten flip fliplr \
    flipud float float4_e2m1fn float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz \
    float8_e8m0fnu float_bits floor floor_divide fmax fmin fmod fnmatch format frexp from_offsets \
    full full_like gather gcd gelu geomspace get glu gradient greater greater_equal group_norm \
    groupby hamming hanning hardswish heaviside hfft histogram histogram2d hsplit hstack hypot i16 \
    i32 i64 i8 identity ifft ifft2 ifftn ifftshift ihfft iinfo imag index index_select indices \
    inner insert int interp interpolate intersect1d inv invert irfft irfft2 irfftn \
    is_floating_point is_none isclose isdtype isfinite isin isinf isinstance isnan isscalar \
    issubdtype item items iter ix_ join keys kl_div kron l1_loss layer_norm lcm ldexp leaky_relu \
    left_shift len less less_equal lexsort linear linspace list load_like load_tile load_tile_like \
    log log10 log1p log2 log_softmax logaddexp logcumsumexp logical_and logical_not logical_or \
    logical_xor logspace logsumexp lower lstsq map masked_fill matmul matrix_norm matrix_power \
    matrix_rank matrix_transpose max max_pool1d max_pool2d maximum mean median meshgrid metadata \
    min minimum mish mod moveaxis mse_loss multiply nan_to_num nanargmax nanargmin nancumprod \
    nancumsum nanmax nanmean nanmedian nanmin nanpercentile nanprod nanquantile nanstd nansum \
    nanvar narrow ndim negative next nextafter nll_loss nonzero norm normalize not_equal num \
    num_tiles numel offsets one_hot ones ones_like outer packbits pad pad_none partition \
    percentile permutation permute permute_dims pinv pixel_shuffle polyfit polyval positive pow \
    power print prod ptp put_along_axis qr quantile rad2deg radians ragged rand randint randn \
    range ravel ravel_multi_index real reciprocal relu remainder removeprefix removesuffix repeat \
    repeat_interleave replace repr reshape result_type reversed rfft rfft2 rfftfreq rfftn \
    right_shift rint rms_norm roll rot90 round rsqrt scaled_dot_product_attention scatter \
    scatter_add searchsorted select setdiff1d shape sigmoid sign signbit silu sin sinc sinh size \
    slice sliding_window_view slogdet softmax softplus solve sort sort_values sorted split sqrt \
    square squeeze stack startswith std store_tile str strip subtract sum svd svdvals swapaxes \
    take take_along_axis tan tanh tensordot tile tiles to tolist topk trace transpose trapezoid \
    tri tril tril_indices triu triu_indices true_divide trunc tuple u16 u32 u64 u8 unbind \
    unflatten unfold union1d unique unique_all unique_counts unique_inverse unique_values \
    unpackbits unravel_index unsqueeze unstack untile unwrap upper values var vdot vecdot \
    vector_norm view vsplit vstack where zeros zeros_like zip
set -g __tensq_valued \
    -o --output --to --from -f --file --arg --expect --x --device --threads --warnings --meta \
    --sep --decimal --skip --empty-rows --rtol --atol --ulp --rel-l2 --max-mismatch --tol --only \
    --exclude --order --strip-prefix --junit --plot
set -g __tensq_short \
    -o -f -e -h -q
complete -c tensq -l output -o o -r -F -d 'Write there, in the format of its extension'
complete -c tensq -l to -x -a 'json typed-json jsonl csv tsv raw npy pt npz gguf safetensors onnx mat netcdf hdf5 zarr parquet image audio table plot png' -d 'The output format'
complete -c tensq -l from -x -a 'json typed-json jsonl csv tsv raw npy pt npz gguf safetensors onnx mat netcdf hdf5 zarr parquet image audio' -d 'The format of the inputs, where their names do not tell'
complete -c tensq -l file -o f -r -F -d 'Read the program from FILE'
complete -c tensq -l arg -x -d 'Bind a value'
complete -c tensq -l exit-status -o e -d 'Print no result; exit 1 unless every element is true, and say where it is false'
complete -c tensq -l expect -r -F -d 'Compare the result with GOLDEN instead of printing it'
complete -c tensq -l each -d 'Run the program for each unnamed input, as x, with its path in `file`'
complete -c tensq -l stream -d 'Run the program for each JSON value or table row of standard input, as it arrives'
complete -c tensq -l x -x -d 'Plot the other columns of a table against this one'
complete -c tensq -l digest -d 'Make info give a SHA-256 of each tensor, the same in every format'
complete -c tensq -l device -x -a 'cpu gpu auto' -d 'cpu (the default), gpu, gpu:N, or auto to pick by estimated cost'
complete -c tensq -l threads -x -d 'The default is the CPUs that this process may use'
complete -c tensq -l warnings -x -a 'error warn ignore' -d 'What integer overflow, integer division by zero and a cast that cannot hold its value do'
complete -c tensq -l meta -x -d 'Set a key of the output\'s metadata'
complete -c tensq -l no-meta -d 'Do not carry an input\'s metadata over to the output'
complete -c tensq -l strict-json -d 'Write NaN and the infinities as strings'
complete -c tensq -l json -d 'Make diff, --expect, info, stats and devices report in JSON'
complete -c tensq -l explain -d 'Print the fused plan and stop'
complete -c tensq -l time -d 'Print each stage\'s time and throughput on standard error'
complete -c tensq -l fsync -d 'Flush output files, and their folders, to disk'
complete -c tensq -l help -o h -d 'Print the help'
complete -c tensq -l version -d 'Print the version'
complete -c tensq -l header -d 'The first row of a table holds names'
complete -c tensq -l no-header -d 'The first row of a table holds values'
complete -c tensq -l sep -x -d 'The separator of the tables that are read'
complete -c tensq -l decimal -x -d 'Their decimal mark, a point or a comma'
complete -c tensq -l skip -x -d 'Pass over their first N lines'
complete -c tensq -l empty-rows -x -a 'skip nan' -d 'Whether a row of separators alone is a spacer, or a row of missing values'
complete -c tensq -l rtol -x -d 'In a comparison, pass where |a - e| <= A + R * |e|'
complete -c tensq -l atol -x -d 'The A of --rtol'
complete -c tensq -l ulp -x -d 'Also pass floats within N units in the last place'
complete -c tensq -l close -d 'Take the rtol and atol of PyTorch\'s assert_close'
complete -c tensq -l rel-l2 -x -d 'Bound the relative L2 error, alone or on top of the others'
complete -c tensq -l max-mismatch -x -d 'Allow that many failures, but never a NaN or infinity'
complete -c tensq -l tol -x -d 'Set any of the six above for the keys that match'
complete -c tensq -l bits -d 'Compare the bits of floats, so that -0.0 differs from 0.0'
complete -c tensq -l no-nan -d 'Fail on any NaN'
complete -c tensq -l ignore-dtype -d 'Compare by value where the dtypes differ'
complete -c tensq -l only -x -d 'Compare or list only the keys that match one of these'
complete -c tensq -l exclude -x -d 'Leave out the keys that match'
complete -c tensq -l order -x -a 'worst file' -d 'List the failures worst first, or in the order of the file'
complete -c tensq -l strip-prefix -x -d 'First take P off the keys of both sides'
complete -c tensq -l update -d 'Write each golden that is missing or fails'
complete -c tensq -l junit -r -F -d 'Write the outcome as JUnit XML, on errors too'
complete -c tensq -l plot -r -F -d 'Draw where the worst tensor differs, as a PNG'
complete -c tensq -l quiet -o q -d 'Print no report of a comparison or of -e; the exit status tells'
# End of what is made.

# Prints what the word at the cursor is: a program, a topic or an input.
function __tensq_place
    set -l operands
    set -l pending false
    set -l ended false
    set -l short (string join -- '|' $__tensq_short)
    for word in (commandline -opc)[2..]
        if $pending
            set pending false
        else if $ended; or not string match -qr -- "^(--.*|$short)\$" $word
            set -a operands $word
        else
            test "$word" = --; and set ended true
            contains -- $word $__tensq_valued; and set pending true
            # The file takes the place of the program.
            string match -qr -- '^(-f|--file(=.*)?)$' $word; and set -p operands -f
        end
    end
    if not set -q operands[1]
        echo program
    else if test "$operands" = help
        echo topic
    else if not contains -- $operands[1] help devices
        echo input
    end
end

function __tensq_is_at
    contains -- $argv (__tensq_place)
end

# Completes the name at the end of the program.
function __tensq_program
    set -l word (commandline -ct)
    string match -q -- '--*' "$word"; and return
    # A program with a call needs quotes, so a bare word is taken for a command if it can be one.
    if string match -qr -- '^\w*$' "$word"; and string match -- "$word*" $__tensq_commands
        return
    end
    set -l program (string replace -ra -- '^[\'"]|[\'"]$' '' "$word")
    set -l parts (string match -r -- '^(.*?)(\w*)$' "$program")
    set -l names (string match -- "$parts[3]*" $__tensq_functions)
    # A single match would end the word, and close its quote.
    test (count $names) = 1; and set -a names "$names("
    printf '%s\n' "$parts[2]"$names
end

complete -c tensq -n 'not __tensq_is_at input' -f
complete -c tensq -n '__tensq_is_at program' -a '(__tensq_program)'
complete -c tensq -n '__tensq_is_at topic' -a '$__tensq_topics $__tensq_functions'
