// A translation model in C, with its matrices in 8 bits. The Keras layers are the definition, and
// these types have their names. library.py declares the same types for Python, which owns all
// weights and has checked their shapes.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PANEL = 64,  // One product gives this many outputs.
    GROUP = 4,   // One instruction multiplies this many inputs, and adds them up.
    TILE = 16,   // At most this many rows go through the network together.
    SLOTS = 8,
    CACHE_LINE = 64,  // In bytes. Vectors are loaded twice as fast if they do not cross one.
};
enum { VANILLA, GRU, LSTM };
enum { BANNED = -2, TEXT = -1 };  // A column's role is one of these, or the number of a slot.

typedef struct {
    float *values;
    size_t stride;
} Rows;

typedef struct {
    int inputs, outputs;
    int8_t *kernel;      // [outputs / PANEL, inputs / GROUP, PANEL, GROUP], padded with zeros
    int32_t *totals;     // [padded outputs]: the sum of each output's weights
    float *scales;       // [outputs]: what a weight of 1 stands for
    float *gain, *bias;  // [outputs], or NULL
} Linear;

typedef struct {
    float *gain, *bias;
} Normalisation;

typedef struct {
    Linear up, down;  // They have no outputs if the model has no such layer.
    Normalisation normalise;
} FeedForward;

typedef struct {
    Linear from_input, from_state;
    float *start;  // An encoder's first state.
} Cell;

typedef struct {
    Cell directions[2];
    Normalisation normalise;
    FeedForward feed_forward;
} EncoderLayer;

// The whole output layer, or a sentence's own part of it.
typedef struct {
    Linear layer;
    int32_t *columns;  // Each output's column in the whole layer
    int choices;       // Any further outputs are a sample of the other columns.
    int end;           // The output for the end of sentence
} Output;

typedef struct {
    int kind, embedding, hidden, cell_width, state_width;
    int widest;  // No vector inside the network is longer.
    int encoder_layers, directions, upper_layers, has_attention, has_lexical_shortcut;
    float *source_table, *target_table, *v;
    EncoderLayer *stack;
    Cell piece_cell, context_cell, *upper_cells;
    Linear shortcut, bridge, from_values, from_query, readout;
    Normalisation normalise;
    FeedForward feed_forward;
    Output output;
    int8_t *output_rows;  // [columns, padded embedding]: the output layer, a column at a time
    int32_t *pieces;      // [columns]: each column's piece
    int32_t *column_of;   // [vocab]: each piece's column
    int32_t *roles;       // [columns]
} Network;

// An encoded source.
typedef struct {
    int length;
    int32_t *ids;
    float *values, *keys;  // [length, hidden] and [length, attention's units]
    Output output;         // It has no layer if the sentence has no shortlist.
} Sentence;

typedef struct {
    const Output *output;
    const float *gains;  // The log-probability of each of its outputs
} Prediction;

// One thread's space for TILE rows.
typedef struct {
    Rows projected, recurrent, joined, readout, attention, listed, whole;
    Prediction predictions[TILE];
    int8_t *integers;
} Work;

static inline float *row(Rows rows, size_t number) { return rows.values + number * rows.stride; }
static inline Rows from_row(Rows rows, size_t first) { return (Rows){row(rows, first), rows.stride}; }
static inline Rows from_column(Rows rows, size_t first) { return (Rows){rows.values + first, rows.stride}; }
static inline int smaller(int a, int b) { return a < b ? a : b; }
static inline size_t padded(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

// products.c
void multiply(const int8_t *x, const int8_t *panel, const int32_t *totals, size_t inputs, int32_t *sums);

// operations.c
void linear(const Linear *layer, Rows x, int rows, Rows y, int8_t *integers);
void normalise(const Normalisation *layer, float *x, int size);
void step_cell(int kind, const float *from_input, const float *from_state, float *state, int units);
void attend(const float *query, const float *keys, const float *v, int time, int units, float *weights);
void add_scaled(float *y, float scale, const float *x, int size);
void apply_tanh(float *x, int size);
void apply_relu(float *x, int size);
float largest(const float *x, int size);
float sum_of_exponentials(const float *x, int size, float offset);
void log_softmax(float *x, int size);

// output.c
bool choose_outputs(const Network *network, const int32_t *shortlist, int count, Output *output);
void predict(const Network *network, Work *work, Sentence *const *sentences, int rows);

// network.c
bool make_work(const Network *network, int longest, Work *work);
void free_work(Work *work);
Sentence *encode(const Network *network, Work *work, const int32_t *ids, int length,
                 const int32_t *shortlist, int count, float *state);
void free_sentence(Sentence *sentence);
void decode(const Network *network, Work *work, Sentence *const *sentences, const int32_t *previous,
            Rows state, int rows);
