// One step of the network in touches/recurrence.py. A row whose first cue is 0 keeps its memory, and has no outputs.

HELPER void multiply(const float *in, int inputs, const float *weights, float *out, int outputs) {
    EACH_FLOAT(n, outputs) out[n] = 0;
    for (int input = 0; input < inputs; input++, weights += outputs) {
        const float value = in[input];
        if (value != 0) EACH_FLOAT(n, outputs) out[n] += value * weights[n];
    }
}

// Each row of `results` is the outputs, and then the new memory.
FOR_EACH_PROCESSOR void run_recurrence(const float *first, const float *second, int columns, int units, int outputs, int size,
                             const float *rows, int count, float *results) {
    float hidden[units], values[outputs + 2 * size];
    for (const float *row = rows; row < rows + count * columns; row += columns, results += outputs + size) {
        const float *memory = row + columns - size, *aims = values + outputs, *gates = aims + size;
        for (int n = 0; n < size; n++) results[outputs + n] = memory[n];
        if (row[0] == 0) continue;
        multiply(row, columns, first, hidden, units);
        EACH_FLOAT(n, units) hidden[n] = larger(hidden[n], 0.0f);
        multiply(hidden, units, second, values, outputs + 2 * size);
        for (int n = 0; n < outputs; n++) results[n] = values[n];
        for (int n = 0; n < size; n++) {
            const float aim = 2 / (1 + exp(-2 * aims[n])) - 1, share = row[0] / (1 + exp(-2 * gates[n]));  // by tanh
            results[outputs + n] += share * (aim - memory[n]);
        }
    }
}
