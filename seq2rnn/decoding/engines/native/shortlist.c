// Gives a sentence an output layer of its own, with only the pieces that it is likely to need.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

// A weighted sample of the other columns joins the softmax, so that the scores stay probabilities.
enum { SAMPLE = 64 };

// Copies a column of the whole output layer to the end of a smaller one.
static void append(const Network *network, int column, float log_weight, Linear *output) {
    size_t inputs = padded(output->inputs, GROUP), place = output->outputs++;
    int8_t *weights = output->kernel + place / PANEL * PANEL * inputs + place % PANEL * GROUP;
    for (size_t i = 0; i < inputs; i += GROUP)
        memcpy(weights + i * PANEL, network->output_rows + column * inputs + i, GROUP);
    output->totals[place] = network->output.totals[column];
    output->scales[place] = network->output.scales[column];
    output->bias[place] = network->output.bias[column] + log_weight;
}

// The shortlist may repeat pieces. With a negative count, the sentence gets the whole layer.
bool choose_outputs(const Network *network, const int32_t *shortlist, int count, Sentence *sentence) {
    int all = network->output.outputs, choices = 0;
    int32_t *columns = sentence->columns = malloc(all * sizeof *columns);
    bool *is_chosen = calloc(all, sizeof *is_chosen);
    if (!columns || !is_chosen) return free(is_chosen), false;
    is_chosen[columns[choices++] = network->end] = true;
    for (int i = 0; i < count; i++) {
        int column = network->column_of[shortlist[i]];
        if (!is_chosen[column]) is_chosen[columns[choices++] = column] = true;
    }
    if (count < 0 || 2 * (choices + SAMPLE) > all) {
        for (int column = 0; column < all; column++) columns[column] = column;
        sentence->output = network->output, sentence->choices = all, sentence->end = network->end;
        return free(is_chosen), true;
    }

    size_t room = padded(choices + SAMPLE, PANEL), weights = room * padded(network->embedding, GROUP);
    Linear *output = &sentence->output;
    *output = (Linear){.inputs = network->embedding, .kernel = calloc(weights + 12 * room, 1)};
    if (!output->kernel) return free(is_chosen), false;
    output->totals = (int32_t *)(output->kernel + weights);
    output->scales = (float *)(output->totals + room), output->bias = output->scales + room;
    sentence->choices = choices, sentence->end = 0;
    for (int i = 0; i < choices; i++) append(network, columns[i], 0, output);
    int spacing = (all + SAMPLE - 1) / SAMPLE;
    for (int column = spacing / 2; column < all; column += spacing)
        if (!is_chosen[column]) append(network, column, logf(spacing), output);
    return free(is_chosen), true;
}
