/* Steps pygame-ce's own mask routines from native code, so that no Python is in the timing. */

typedef int overlap_routine(const void *a, const void *b, int x, int y);
typedef void erase_routine(void *a, const void *b, int x, int y);

/* A step is in 65,536ths of a pixel, and is a whole pixel along the longer axis. */
struct move {
    int x, y, step_x, step_y, steps, hole_x, hole_y;
};

/* Makes each move, after erasing its hole if there is a `hole` mask. Returns the steps that were free. */
long sweep_all(overlap_routine *overlap, erase_routine *erase, void *terrain, const void *body, const void *hole,
               const struct move *moves, int count) {
    long free_steps = 0;
    for (const struct move *move = moves; move < moves + count; move++) {
        if (hole) erase(terrain, hole, move->hole_x, move->hole_y);
        int step = 1;
        while (step <= move->steps &&
               !overlap(terrain, body, move->x + ((step * move->step_x + 0x8000) >> 16),
                        move->y + ((step * move->step_y + 0x8000) >> 16)))
            step++;
        free_steps += step - 1;
    }
    return free_steps;
}
