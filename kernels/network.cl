// Layers of any size, as `packed` in detect/scorer.py lays them out: first the sizes, and then each one's weights.

#define SIZES 16  // these two are those of detect/scorer.py
#define MOST_UNITS 256

// `weights` has a row for each input, then the biases. `units` is a constant, so that the sums stay in registers.
HELPER void sum_units(TEAM const float *in, int inputs, __global const float *weights, int outputs, TEAM float *out,
                      const int units, float lowest) {
    float sums[CPU_SHAPE ? 64 : 2];
    EACH_FLOAT(n, units) sums[n] = weights[inputs * outputs + n];
    for (int input = 0; input < inputs; input += 2, weights += 2 * outputs) {
        const float one = in[input], next = in[input + 1];
        EACH_FLOAT(n, units) sums[n] += one * weights[n] + next * weights[outputs + n];
    }
    EACH_FLOAT(n, units) out[n] = larger(sums[n], lowest);
}

#define SUM(units) (sum_units(in, inputs, weights + first, outputs, out + first, units, lowest), first += MEMBERS * units)

// Its inputs are in `values[0]`. Returns its outputs.
HELPER TEAM const float *run_network(__global const float *sizes, TEAM float (*values)[MOST_UNITS]) {
    __global const float *weights = sizes + SIZES;
    int layer = 0;
    for (; sizes[layer + 1] > 0; layer++) {
        const int inputs = sizes[layer], outputs = sizes[layer + 1];
        const float lowest = sizes[layer + 2] > 0 ? 0 : -MAXFLOAT;
        TEAM float *in = values[layer % 2], *out = values[1 - layer % 2];
        for (int first = MEMBER * 2; first < outputs;)
            if (!CPU_SHAPE) SUM(2);
            else if (outputs - first >= 64) SUM(64);
            else if (outputs - first >= 48) SUM(48);
            else SUM(16);
        weights += (inputs + 1) * outputs;
        meet();
    }
    return values[layer % 2];
}
