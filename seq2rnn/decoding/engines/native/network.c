// The encoder, and one step of the decoder, as models/encoder.py and models/decoder.py define them.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

static const float SHORTCUT = 0.3f;
static const float UNLISTED = -1e4f;  // The log-probability of a piece outside the shortlist.

bool make_work(const Network *network, int longest, Work *work) {
    size_t widest = padded(network->widest, PANEL), columns = padded(network->output.choices, PANEL);
    float *space = aligned_alloc(CACHE_LINE, TILE * (5 * widest + longest + 2 * columns) * sizeof *space);
    if (!space) return false;
    Rows *parts[] = {&work->projected, &work->recurrent, &work->joined, &work->readout};
    for (int i = 0; i < 4; i++, space += TILE * widest) *parts[i] = (Rows){space, widest};
    work->attention = (Rows){space, longest};
    work->listed = (Rows){row(work->attention, TILE), columns};
    work->whole = from_row(work->listed, TILE);
    work->integers = (int8_t *)row(work->whole, TILE);
    return true;
}

void free_work(Work *work) { free(work->projected.values); }

static void copy(float *to, const float *from, size_t size) { memcpy(to, from, size * sizeof *to); }

// Adds a share of a piece's embedding to y.
static void add_embedding(const Network *network, const float *table, size_t piece, float share, float *y) {
    add_scaled(y, share * sqrtf(network->embedding), table + piece * network->embedding, network->embedding);
}

// `linear`, for any number of rows.
static void apply(const Linear *layer, Work *work, Rows x, int rows, Rows y) {
    for (int first = 0; first < rows; first += TILE)
        linear(layer, from_row(x, first), smaller(TILE, rows - first), from_row(y, first), work->integers);
}

// Changes each row of x in place.
static void feed_forward(const FeedForward *layer, Work *work, Rows x, int rows) {
    int size = layer->down.outputs;
    for (int first = 0; size && first < rows; first += TILE) {
        int count = smaller(TILE, rows - first);
        linear(&layer->up, from_row(x, first), count, work->projected, work->integers);
        for (int r = 0; r < count; r++) apply_relu(row(work->projected, r), layer->up.outputs);
        linear(&layer->down, work->projected, count, work->recurrent, work->integers);
        for (int r = 0; r < count; r++) {
            add_scaled(row(x, first + r), 1, row(work->recurrent, r), size);
            normalise(&layer->normalise, row(x, first + r), size);
        }
    }
}

// Runs a cell over the inputs, forwards or backwards, and adds its outputs to y.
static void add_recurrence(const Network *network, Work *work, const Cell *cell, bool reverse, Rows x,
                           int time, Rows y) {
    Rows state = work->joined;
    copy(state.values, cell->start, network->cell_width);
    for (int done = 0; done < time; done += TILE) {
        int count = smaller(TILE, time - done), first = reverse ? time - done - count : done;
        apply(&cell->from_input, work, from_row(x, first), count, work->projected);
        for (int i = 0; i < count; i++) {
            int t = reverse ? count - 1 - i : i;
            apply(&cell->from_state, work, state, 1, work->recurrent);
            step_cell(network->kind, row(work->projected, t), work->recurrent.values, state.values, network->hidden);
            add_scaled(row(y, first + t), 1, state.values, network->hidden);
        }
    }
}

// Writes the decoder's first state too. A count of -1 means no shortlist, and NULL out of memory.
Sentence *encode(const Network *network, Work *work, const int32_t *ids, int length,
                 const int32_t *shortlist, int count, float *state) {
    size_t hidden = network->hidden, units = network->from_values.outputs;
    size_t width = hidden > (size_t)network->embedding ? hidden : (size_t)network->embedding;
    Sentence *sentence = calloc(1, sizeof *sentence + length * (hidden + units + 1) * sizeof(float));
    Rows x = {calloc(length * width, sizeof(float)), width};
    if (!sentence || !x.values || (count >= 0 && !choose_outputs(network, shortlist, count, &sentence->output))) {
        free(x.values);
        free_sentence(sentence);
        return NULL;
    }
    sentence->length = length;
    sentence->values = (float *)(sentence + 1), sentence->keys = sentence->values + length * hidden;
    sentence->ids = memcpy(sentence->keys + length * units, ids, length * sizeof *ids);

    Rows states = {sentence->values, hidden};
    for (int t = 0; t < length; t++) add_embedding(network, network->source_table, ids[t], 1, row(x, t));
    apply(&network->shortcut, work, x, length, states);
    for (size_t i = 0; i < length * hidden; i++) states.values[i] *= SHORTCUT;
    for (int depth = 0; depth < network->encoder_layers; depth++) {
        const EncoderLayer *layer = &network->stack[depth];
        for (int reverse = 0; reverse < network->directions; reverse++)
            add_recurrence(network, work, &layer->directions[reverse], reverse, x, length, states);
        for (int t = 0; t < length; t++) normalise(&layer->normalise, row(states, t), hidden);
        feed_forward(&layer->feed_forward, work, states, length);
        for (int t = 0; t < length; t++) copy(row(x, t), row(states, t), hidden);
    }
    if (network->has_attention) apply(&network->from_values, work, states, length, (Rows){sentence->keys, units});

    float *mean = memset(work->joined.values, 0, hidden * sizeof *mean);
    for (int t = 0; t < length; t++) add_scaled(mean, 1.f / length, row(states, t), hidden);
    apply(&network->bridge, work, work->joined, 1, (Rows){state, 0});
    apply_tanh(state, network->state_width);
    free(x.values);
    return sentence;
}

void free_sentence(Sentence *sentence) {
    if (sentence) free(sentence->output.layer.kernel);
    free(sentence);
}

static void step_rows(const Network *network, Work *work, const Cell *cell, Rows x, Rows state, int rows) {
    apply(&cell->from_input, work, x, rows, work->projected);
    apply(&cell->from_state, work, state, rows, work->recurrent);
    for (int r = 0; r < rows; r++)
        step_cell(network->kind, row(work->projected, r), row(work->recurrent, r), row(state, r), network->hidden);
}

// Steps the state of up to TILE rows in place. `work` gets their attention, readout and predictions.
void decode(const Network *network, Work *work, Sentence *const *sentences, const int32_t *previous,
            Rows state, int rows) {
    size_t hidden = network->hidden;
    // The readout's inputs lie side by side.
    Rows output = work->joined, context = from_column(output, hidden);
    Rows embedded = from_column(context, network->has_attention ? hidden : 0);
    Rows lexical = from_column(embedded, network->embedding);
    for (int r = 0; r < rows; r++) {
        memset(row(output, r), 0, network->readout.inputs * sizeof(float));
        add_embedding(network, network->target_table, previous[r], 1, row(embedded, r));
    }
    step_rows(network, work, &network->piece_cell, embedded, state, rows);

    if (network->has_attention) {
        Rows query = work->projected;
        apply(&network->from_query, work, state, rows, query);
        for (int r = 0; r < rows; r++) {
            const Sentence *source = sentences[r];
            float *weights = row(work->attention, r);
            attend(row(query, r), source->keys, network->v, source->length, network->from_query.outputs, weights);
            for (int t = 0; t < source->length; t++) {
                add_scaled(row(context, r), weights[t], source->values + t * hidden, hidden);
                if (network->has_lexical_shortcut)
                    add_embedding(network, network->source_table, source->ids[t], weights[t], row(lexical, r));
            }
        }
        step_rows(network, work, &network->context_cell, context, state, rows);
    }

    for (int layer = 0; layer <= network->upper_layers; layer++) {
        Rows layer_state = from_column(state, layer * network->cell_width);
        if (layer) step_rows(network, work, &network->upper_cells[layer - 1], output, layer_state, rows);
        for (int r = 0; r < rows; r++) add_scaled(row(output, r), 1, row(layer_state, r), hidden);
    }

    apply(&network->readout, work, work->joined, rows, work->readout);
    for (int r = 0; r < rows; r++) normalise(&network->normalise, row(work->readout, r), network->embedding);
    feed_forward(&network->feed_forward, work, work->readout, rows);
    predict(network, work, sentences, rows);
}

// The engine's `encode`, for one source.
Sentence *seq2rnn_encode(const Network *network, const int32_t *ids, int length,
                                const int32_t *shortlist, int count, float *state) {
    Work work;
    if (!make_work(network, length, &work)) return NULL;
    Sentence *sentence = encode(network, &work, ids, length, shortlist, count, state);
    free_work(&work);
    return sentence;
}

void seq2rnn_free(Sentence **sentences, int count) {
    for (int i = 0; i < count; i++) free_sentence(sentences[i]);
}

// The engine's `step`. The attention [rows, time] comes filled with zeros.
bool seq2rnn_step(const Network *network, Sentence *const *sentences, const int32_t *previous, int rows,
                         int time, float *state, float *gains, float *attention, float *readout) {
    Work work;
    if (!make_work(network, time, &work)) return false;
    Rows states = {state, network->state_width};
    size_t columns = network->output.choices, embedding = network->embedding;
    for (int first = 0; first < rows; first += TILE) {
        int count = smaller(TILE, rows - first);
        decode(network, &work, sentences + first, previous + first, from_row(states, first), count);
        for (int r = 0; r < count; r++, gains += columns, attention += time, readout += embedding) {
            Prediction found = work.predictions[r];
            for (size_t column = 0; column < columns; column++) gains[column] = UNLISTED;
            for (int i = 0; i < found.output->choices; i++) gains[found.output->columns[i]] = found.gains[i];
            if (network->has_attention) copy(attention, row(work.attention, r), sentences[first + r]->length);
            copy(readout, row(work.readout, r), embedding);
        }
    }
    free_work(&work);
    return true;
}
