// The output layer. It is the largest product, so a sentence gets a small one of its own, with the
// pieces of its shortlist. A weighted sample of the other pieces joins the softmax, and tells how
// much probability those have. Where that is much, the step takes the whole layer after all.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { SAMPLE = 64 };
static const float MAX_UNLISTED = 0.25f;

// Copies a column of the whole layer to the end of a smaller one.
static void append(const Network *network, int column, float log_weight, Output *output) {
    const Linear *whole = &network->output.layer;
    Linear *layer = &output->layer;
    size_t inputs = padded(layer->inputs, GROUP), place = layer->outputs++;
    int8_t *weights = layer->kernel + place / PANEL * PANEL * inputs + place % PANEL * GROUP;
    for (size_t i = 0; i < inputs; i += GROUP)
        memcpy(weights + i * PANEL, network->output_rows + column * inputs + i, GROUP);
    layer->totals[place] = whole->totals[column];
    layer->scales[place] = whole->scales[column];
    layer->bias[place] = whole->bias[column] + log_weight;
    output->columns[place] = column;
}

static bool make_layer(const Network *network, const bool *is_listed, int choices, Output *output) {
    int all = network->output.choices, end = network->output.end;
    // One block holds the weights, and four arrays with four bytes for each output.
    size_t room = padded(choices + SAMPLE, PANEL), weights = room * padded(network->embedding, GROUP);
    int8_t *block = aligned_alloc(CACHE_LINE, weights + 4 * room * sizeof(float));
    if (!block) return false;
    memset(block, 0, weights + 4 * room * sizeof(float));
    int32_t *integers = (int32_t *)(block + weights);
    float *floats = (float *)(integers + 2 * room);
    Linear layer = {network->embedding, 0, block, .totals = integers, .scales = floats, .bias = floats + room};
    *output = (Output){layer, .columns = integers + room, .choices = choices, .end = 0};

    append(network, end, 0, output);
    for (int column = 0; column < all; column++)
        if (is_listed[column] && column != end) append(network, column, 0, output);
    int spacing = (all + SAMPLE - 1) / SAMPLE;
    for (int column = spacing / 2; column < all; column += spacing)
        if (!is_listed[column]) append(network, column, logf(spacing), output);
    return true;
}

// The shortlist may repeat pieces. `output` is left without a layer if a small one would save
// little. It gives false if there is not enough memory.
bool choose_outputs(const Network *network, const int32_t *shortlist, int count, Output *output) {
    int all = network->output.choices, choices = 1;
    bool *is_listed = calloc(all, sizeof *is_listed);
    if (!is_listed) return false;
    is_listed[network->output.end] = true;
    for (int i = 0; i < count; i++) {
        int column = network->column_of[shortlist[i]];
        if (!is_listed[column]) choices++;
        is_listed[column] = true;
    }
    bool has_memory = 2 * (choices + SAMPLE) > all || make_layer(network, is_listed, choices, output);
    free(is_listed);
    return has_memory;
}

// From the rows' readouts to their predictions.
void predict(const Network *network, Work *work, Sentence *const *sentences, int rows) {
    for (int first = 0, end = 0; first < rows; first = end) {
        while (end < rows && sentences[end] == sentences[first]) end++;
        const Linear *own = &sentences[first]->output.layer;
        if (own->kernel)
            linear(own, from_row(work->readout, first), end - first, from_row(work->listed, first), work->integers);
    }
    int unsure = 0;
    for (int r = 0; r < rows; r++) {
        const Output *own = &sentences[r]->output;
        if (own->layer.kernel) {
            float *gains = row(work->listed, r);
            log_softmax(gains, own->layer.outputs);
            work->predictions[r] = (Prediction){own, gains};
            if (sum_of_exponentials(gains + own->choices, own->layer.outputs - own->choices, 0) < MAX_UNLISTED) continue;
        }
        memcpy(row(work->projected, unsure), row(work->readout, r), network->embedding * sizeof(float));
        work->predictions[r] = (Prediction){&network->output, row(work->whole, unsure++)};
    }
    linear(&network->output.layer, work->projected, unsure, work->whole, work->integers);
    for (int r = 0; r < unsure; r++) log_softmax(row(work->whole, r), network->output.choices);
}
