// The arithmetic of the layers, in plain loops that the compiler turns into vector instructions.
// Each row is computed by itself, so a result does not depend on the others in its batch.
#include <math.h>
#include <string.h>

#include "kernel.h"

static const float EPSILON = 1e-6f;

// The nearest integer to x, in the low bits. Unlike a cast, this is defined for any float.
static inline uint32_t round_to_bits(float x, float *rounded) {
    const float shift = 0x1.8p23f;
    float shifted = x + shift;
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    *rounded = shifted - shift;
    return bits;
}

// eˣ = 2ⁿ·eʳ with a small r. The library's expf would keep a loop from using vectors.
static inline float exponential(float x) {
    x = x > -80 ? x : -80;
    x = x < 80 ? x : 80;
    float n, power;
    uint32_t bits = (round_to_bits(x * 1.44269504f, &n) + 127) << 23;
    memcpy(&power, &bits, sizeof power);
    float r = x - n * 0.69314718f;
    return power * (1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120))))));
}

static inline float sigmoid(float x) { return 1 / (1 + exponential(-x)); }
static inline float tangent(float x) { return 2 * sigmoid(2 * x) - 1; }  // tanh

float largest(const float *x, int size) {
    float most = -INFINITY;
#pragma omp simd reduction(max : most)
    for (int i = 0; i < size; i++) most = x[i] > most ? x[i] : most;
    return most;
}

static void rms_normalise(float *x, const float *gain, int size) {
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < size; i++) squares += x[i] * x[i];
    float scale = 1 / sqrtf(squares / size + EPSILON);
    for (int i = 0; i < size; i++) x[i] *= scale * gain[i];
}

// Rounds x to integers within ±127, and gives what 1 then stands for.
static float quantise(const float *restrict x, int size, int8_t *restrict integers) {
    float most = 1e-20f, rounded;
#pragma omp simd reduction(max : most)
    for (int i = 0; i < size; i++) most = fabsf(x[i]) > most ? fabsf(x[i]) : most;
    for (int i = 0; i < size; i++) integers[i] = (int8_t)round_to_bits(x[i] * (127 / most), &rounded);
    memset(integers + size, 0, padded(size, GROUP) - size);
    return most / 127;
}

static inline void rescale(const int32_t *sums, float scale, const float *scales, int size, float *restrict y) {
    for (int j = 0; j < size; j++) y[j] = sums[j] * scale * scales[j];
}

// y = x·W + b, or y = gain ⊙ x·W / rms(x·W) + b, for up to TILE rows.
void linear(const Linear *layer, Rows x, int rows, Rows y, int8_t *integers) {
    size_t inputs = padded(layer->inputs, GROUP);
    float scales[TILE];
    for (int r = 0; r < rows; r++) scales[r] = quantise(row(x, r), layer->inputs, integers + r * inputs);
    // All rows use a panel while it is in the cache.
    for (int first = 0; first < layer->outputs; first += PANEL) {
        int count = smaller(PANEL, layer->outputs - first);
        for (int r = 0; r < rows; r++) {
            _Alignas(CACHE_LINE) int32_t sums[PANEL];
            multiply(integers + r * inputs, layer->kernel + first * inputs, layer->totals + first, inputs, sums);
            float *outputs = row(y, r) + first;
            if (count == PANEL) rescale(sums, scales[r], layer->scales + first, PANEL, outputs);  // It is unrolled.
            else rescale(sums, scales[r], layer->scales + first, count, outputs);
        }
    }
    for (int r = 0; r < rows; r++) {
        if (layer->gain) rms_normalise(row(y, r), layer->gain, layer->outputs);
        if (layer->bias) add_scaled(row(y, r), 1, layer->bias, layer->outputs);
    }
}

// Layer normalisation: centre, rescale, gain and bias.
void normalise(const Normalisation *layer, float *x, int size) {
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < size; i++) total += x[i];
    for (int i = 0; i < size; i++) x[i] -= total / size;
    rms_normalise(x, layer->gain, size);
    add_scaled(x, 1, layer->bias, size);
}

// In each cell, x is Wx·x + b and u is Wh·h, with a block of n values for each gate.
static void vanilla(const float *restrict x, const float *restrict u, float *restrict h, int n) {
    for (int i = 0; i < n; i++) h[i] = tangent(x[i] + u[i]);
}

static void gru(const float *restrict x, const float *restrict u, float *restrict h, int n) {
    for (int i = 0; i < n; i++) {
        float update = sigmoid(x[i] + u[i]);
        float reset = sigmoid(x[n + i] + u[n + i]);
        float new = tangent(x[2 * n + i] + reset * u[2 * n + i]);
        h[i] = new + update * (h[i] - new);
    }
}

static void lstm(const float *restrict x, const float *restrict u, float *restrict h, float *restrict c, int n) {
    for (int i = 0; i < n; i++) {
        float input_gate = sigmoid(x[i] + u[i]);
        float forget_gate = sigmoid(x[n + i] + u[n + i]);
        float new = tangent(x[2 * n + i] + u[2 * n + i]);
        float output_gate = sigmoid(x[3 * n + i] + u[3 * n + i]);
        c[i] = forget_gate * c[i] + input_gate * new;
        h[i] = output_gate * tangent(c[i]);
    }
}

void step_cell(int kind, const float *from_input, const float *from_state, float *state, int units) {
    if (kind == VANILLA) vanilla(from_input, from_state, state, units);
    if (kind == GRU) gru(from_input, from_state, state, units);
    if (kind == LSTM) lstm(from_input, from_state, state, state + units, units);
}

// weights = softmax(v·tanh(query + keys)), over time.
void attend(const float *query, const float *keys, const float *v, int time, int units, float *weights) {
    for (int t = 0; t < time; t++, keys += units) {
        float score = 0;
#pragma omp simd reduction(+ : score)
        for (int i = 0; i < units; i++) score += v[i] * tangent(query[i] + keys[i]);
        weights[t] = score;
    }
    log_softmax(weights, time);
    for (int t = 0; t < time; t++) weights[t] = exponential(weights[t]);
}

float sum_of_exponentials(const float *x, int size, float offset) {
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < size; i++) total += exponential(x[i] - offset);
    return total;
}

void log_softmax(float *x, int size) {
    float most = largest(x, size), log_total = most + logf(sum_of_exponentials(x, size, most));
    for (int i = 0; i < size; i++) x[i] -= log_total;
}

void add_scaled(float *restrict y, float scale, const float *restrict x, int size) {
    for (int i = 0; i < size; i++) y[i] += scale * x[i];
}

void apply_tanh(float *x, int size) {
    for (int i = 0; i < size; i++) x[i] = tangent(x[i]);
}

void apply_relu(float *x, int size) {
    for (int i = 0; i < size; i++) x[i] = x[i] < 0 ? 0 : x[i];
}
