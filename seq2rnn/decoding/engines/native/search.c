// The beam search of decoding/search.py, for one sentence at a time and with no trip to Python.
// A test holds the two together.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

typedef struct {
    int beam;
    float margin, length_penalty;
    int longest, room;                 // The padded lengths of a source and of a result
    int32_t *ids, *lengths;            // [batch, longest] and [batch]
    int32_t *limits, *owed;            // [batch] and [batch, SLOTS]
    int32_t *shortlists, *counts;      // All shortlists one after another, and [batch]
    int32_t *results, *result_lengths; // [batch, beam, room], and [batch, beam] with 0 for none
    float *scores;                     // [batch, beam]
} Batch;

typedef struct {
    float total;  // The log-probability so far.
    int32_t owed[SLOTS], debt;
    int32_t *ids;
} Hypothesis;

typedef struct {
    float total;
    int parent, column;
} Continuation;

// The unfinished hypotheses, with their states.
typedef struct {
    Hypothesis *rows;
    Rows states;
} Beam;

// A row that owes slots may not end. If it would rather end, it may write only those.
static bool is_allowed(const Network *network, const Hypothesis *row, int column, float ending, int length,
                       int limit) {
    int role = network->roles[column];
    if (length >= limit) return column == network->output.end;
    if (column == network->output.end) return length > 1 && !row->debt;
    if (role != TEXT) return role != BANNED && row->owed[role] > 0;
    return !row->debt || (ending <= logf(0.5f) && length + row->debt < limit);
}

// Steps all rows, and puts their best continuations in order. It gives their number.
static int continue_rows(const Network *network, Work *work, Sentence *sentence, Beam beam, int rows,
                         int length, int limit, float margin, Continuation *best, int places) {
    int found = 0;
    float worst = -INFINITY;
    for (int first = 0; first < rows; first += TILE) {
        int count = smaller(TILE, rows - first);
        Sentence *sentences[TILE];
        int32_t previous[TILE];
        for (int r = 0; r < count; r++) sentences[r] = sentence, previous[r] = beam.rows[first + r].ids[length - 1];
        decode(network, work, sentences, previous, from_row(beam.states, first), count);
        for (int r = 0; r < count; r++) {
            const Hypothesis *parent = &beam.rows[first + r];
            const Output *output = work->predictions[r].output;
            const float *gains = work->predictions[r].gains;
            for (int i = 0; i < output->choices; i++) {
                bool is_panel = i % PANEL == 0 && i + PANEL <= output->choices;
                if (is_panel && parent->total + largest(gains + i, PANEL) <= worst) {
                    i += PANEL - 1;  // Nearly all are passed over like this.
                    continue;
                }
                float total = parent->total + gains[i];
                if (!(total > worst)) continue;
                if (!is_allowed(network, parent, output->columns[i], gains[output->end], length, limit)) continue;
                int place = found < places ? found++ : found - 1;
                for (; place && best[place - 1].total < total; place--) best[place] = best[place - 1];
                best[place] = (Continuation){total, first + r, output->columns[i]};
                worst = fmaxf(best[0].total - margin, found == places ? best[found - 1].total : -INFINITY);
            }
        }
    }
    return found;
}

// `beam` comes with the first state. One that ends keeps its place in the beam for good.
static void search(const Network *network, Work *work, Batch *batch, size_t number, Sentence *sentence,
                   Beam beam, Beam next, Continuation *best) {
    Hypothesis *start = beam.rows;
    start->total = start->debt = 0, start->ids[0] = network->pieces[network->output.end];
    for (int slot = 0; slot < SLOTS; slot++) start->debt += start->owed[slot] = batch->owed[number * SLOTS + slot];
    float best_score = -INFINITY;
    for (int length = 1, rows = 1, ended = 0; rows; length++) {
        int found = continue_rows(network, work, sentence, beam, rows, length, batch->limits[number],
                                  batch->margin, best, batch->beam - ended);
        float penalty = powf(length, batch->length_penalty);
        float floor = found ? fmaxf(best[0].total, best_score * penalty) - batch->margin : 0;
        rows = 0;
        for (const Continuation *chosen = best; chosen < best + found && chosen->total > floor; chosen++) {
            const Hypothesis *parent = &beam.rows[chosen->parent];
            if (chosen->column == network->output.end) {
                size_t place = number * batch->beam + ended++;
                memcpy(batch->results + place * batch->room, parent->ids + 1, (length - 1) * sizeof(int32_t));
                batch->result_lengths[place] = length, batch->scores[place] = chosen->total / penalty;
                best_score = fmaxf(best_score, batch->scores[place]);
                continue;
            }
            Hypothesis *child = &next.rows[rows];
            int32_t *ids = memcpy(child->ids, parent->ids, length * sizeof *ids);
            *child = *parent, child->ids = ids, child->total = chosen->total;
            ids[length] = network->pieces[chosen->column];
            int role = network->roles[chosen->column];
            if (role != TEXT) child->owed[role]--, child->debt--;
            memcpy(row(next.states, rows++), row(beam.states, chosen->parent), network->state_width * sizeof(float));
        }
        Beam former = beam;
        beam = next, next = former;
    }
}

// It gives false if there is not enough memory.
bool seq2rnn_search(const Network *network, Batch *batch, int count) {
    size_t width = batch->beam;
    Work work;
    if (!make_work(network, batch->longest, &work)) return false;
    Hypothesis *rows = malloc(2 * width * sizeof *rows);
    Continuation *best = malloc(width * sizeof *best);
    int32_t *ids = malloc(2 * width * batch->room * sizeof *ids);
    Rows states = {malloc(2 * width * network->state_width * sizeof(float)), network->state_width};
    bool has_memory = rows && best && ids && states.values;
    for (size_t r = 0; has_memory && r < 2 * width; r++) rows[r].ids = ids + r * batch->room;

    const int32_t *shortlist = batch->shortlists;
    for (size_t number = 0; has_memory && number < (size_t)count; number++) {
        int listed = batch->counts[number];
        Sentence *sentence = encode(network, &work, batch->ids + number * batch->longest, batch->lengths[number],
                                    shortlist, listed, states.values);
        Beam beam = {rows, states}, next = {rows + width, from_row(states, width)};
        if ((has_memory = sentence)) search(network, &work, batch, number, sentence, beam, next, best);
        free_sentence(sentence);
        shortlist += listed > 0 ? listed : 0;
    }
    free(rows), free(best), free(ids), free(states.values), free_work(&work);
    return has_memory;
}
