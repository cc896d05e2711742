# Completion of tensq's arguments in bash.
# shellcheck shell=bash

# Made by `make man`:
declare -ga _tensq_commands=(
    diff info stats devices help
)
declare -ga _tensq_topics=(
    functions options
)
declare -ga _tensq_functions=(
    abs absolute acos acosh add all allclose amax amin angle any arange arccos arccosh arcsin
    arcsinh arctan arctan2 arctanh argmax argmin argsort argwhere around array array_equal
    array_split asarray asin asinh astype atan atan2 atanh bf16 bincount bitwise_and bitwise_invert
    bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor bool broadcast_to c128
    c64 cbrt ceil chunk clip complex concat concatenate conj conjugate copysign cos cosh count
    count_nonzero cumprod cumsum cumulative_prod cumulative_sum deg2rad degrees dense diag diagonal
    diff divide divmod dot drop_none dtype einsum equal erf exp exp2 expand_dims expm1 eye f16 f32
    f64 fill_none flatten flip float4_e2m1fn float8_e4m3fn float8_e4m3fnuz float8_e5m2
    float8_e5m2fnuz float8_e8m0fnu float_bits floor floor_divide fmod from_offsets full full_like
    gelu greater greater_equal histogram hypot i16 i32 i64 i8 imag invert is_none isclose isfinite
    isin isinf isnan keys left_shift len less less_equal linspace load_like load_tile load_tile_like
    log log10 log1p log2 log_softmax logaddexp logical_and logical_not logical_or logical_xor
    logsumexp matmul matrix_transpose max maximum mean median meshgrid metadata min minimum mod
    moveaxis multiply nan_to_num nanmax nanmean nanmin nanprod nanstd nansum nanvar narrow ndim
    negative nextafter nonzero norm not_equal num num_tiles offsets one_hot ones ones_like outer pad
    pad_none percentile permutation permute_dims positive pow power prod quantile rad2deg radians
    ragged rand randint randn ravel real reciprocal relu remainder repeat reshape right_shift rint
    roll round rsqrt searchsorted shape sigmoid sign signbit silu sin sinh size softmax sort split
    sqrt square squeeze stack std store_tile subtract sum swapaxes take take_along_axis tan tanh
    tensordot tile tiles topk trace transpose tril triu true_divide trunc u16 u32 u64 u8 unflatten
    unique unique_counts unstack untile values var vecdot vector_norm where zeros zeros_like
)
declare -ga _tensq_options=(
    -o --output --to --from -f --file --arg -e --exit-status --expect --device --threads --warnings
    --meta --no-meta --strict-json --json --explain --time --fsync -h --help --version --header
    --no-header --sep --decimal --skip --empty-rows --rtol --atol --ulp --close --rel-l2
    --max-mismatch --tol --bits --no-nan --ignore-dtype --only --exclude --strip-prefix --update
    --junit --plot -q --quiet
)
declare -gA _tensq_values=(
    [-o]='FILE'
    [--output]='FILE'
    [--to]='json typed-json jsonl npy npz safetensors raw csv tsv table plot png'
    [--from]='json typed-json jsonl npy npz safetensors raw csv tsv'
    [-f]='FILE'
    [--file]='FILE'
    [--arg]=''
    [--expect]='FILE'
    [--device]='cpu gpu auto'
    [--threads]=''
    [--warnings]='error warn ignore'
    [--meta]=''
    [--sep]=''
    [--decimal]=''
    [--skip]=''
    [--empty-rows]='skip nan'
    [--rtol]=''
    [--atol]=''
    [--ulp]=''
    [--rel-l2]=''
    [--max-mismatch]=''
    [--tol]=''
    [--only]=''
    [--exclude]=''
    [--strip-prefix]=''
    [--junit]='FILE'
    [--plot]='FILE'
)
# End of what is made.

# Sets `words` to those up to the cursor. Bash has also cut them at each = and colon.
_tensq_read_words() {
    local line=" ${COMP_LINE:0:COMP_POINT}" piece
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        [[ $line == [[:space:]]* ]] && words+=("")
        line=${line#"${line%%[![:space:]]*}"}
        words[-1]+=${line:0:${#piece}}
        line=${line:${#piece}}
    done
}

# Completes $2 from the rest of the arguments, with $1 before it.
_tensq_offer() {
    local word
    for word in "${@:3}"; do
        [[ $word == "$2"* ]] && COMPREPLY+=("$1$word")
    done
}

# Completes the name at the end of the program $1.
_tensq_offer_program() {
    local name=${1##*[^[:alnum:]_]} listing=63
    local before=${1%"$name"}
    ((COMP_TYPE == listing)) && before=
    _tensq_offer "$before" "$name" "${_tensq_functions[@]}"
    # A single match would end the word, and close its quote.
    ((${#COMPREPLY[@]} == 1)) && COMPREPLY+=("${COMPREPLY[0]}(")
}

_tensq_offer_value() {
    local choices
    read -ra choices <<< "${_tensq_values[$1]-FILE}"
    if [[ ${choices[*]} == FILE ]]; then
        compopt -o default
    else
        _tensq_offer "" "$2" "${choices[@]}"
    fi
}

# Bash itself completes a file after NAME=, unless that is in quotes.
_tensq_offer_input() {
    [[ $1 =~ ^[[:alnum:]_]+= ]] && mapfile -t COMPREPLY < <(compgen -f -P "${1%%=*}=" -- "${1#*=}")
    compopt -o default
}

_tensq() {
    local words=() operands=() word pending='' ended='' has_file=''
    COMPREPLY=()
    _tensq_read_words
    for word in "${words[@]:1:${#words[@]}-2}"; do
        if [[ $pending ]]; then
            pending=
        elif [[ $word =~ ^[0-9]?[\<\>]+$ ]]; then
            pending=$word
        elif [[ $ended || ($word != --* && " ${_tensq_options[*]} " != *" $word "*) ]]; then
            operands+=("$word")
        else
            [[ $word == -- ]] && ended=1
            [[ $word == -f || ${word%%=*} == --file ]] && has_file=1
            [[ ${_tensq_values[$word]+set} ]] && pending=$word
        fi
    done

    word=${words[-1]}
    if [[ $pending ]]; then
        _tensq_offer_value "$pending" "$2"
    elif [[ ! $ended && $word == --*=* ]]; then
        _tensq_offer_value "${word%%=*}" "$2"
    elif [[ ! $ended && $word =~ ^-(-.*|[a-z]?)$ ]]; then
        _tensq_offer "" "$2" "${_tensq_options[@]}"
    elif [[ $has_file ]]; then
        _tensq_offer_input "$2"
    elif ((${#operands[@]} == 0)); then
        # A program with a call needs quotes, so a bare word is taken for a command if it can be one.
        [[ $word == "$2" ]] && _tensq_offer "" "$2" "${_tensq_commands[@]}"
        ((${#COMPREPLY[@]})) || _tensq_offer_program "$2"
    elif [[ ${operands[*]} == help ]]; then
        _tensq_offer "" "$2" "${_tensq_topics[@]}" "${_tensq_functions[@]}"
    elif [[ ${operands[0]} != help && ${operands[0]} != devices ]]; then
        _tensq_offer_input "$2"
    fi
}

complete -F _tensq tensq
