// What the host launches.

#ifndef STAGE  // native.c has its own
#define STAGE(name, work) \
    __kernel void run_##name(const Plan plan, __global uchar *memory, __global const float *weights) { \
        const Camera camera = camera_of(plan, memory, weights), *c = &camera; \
        work; \
    }
#endif

#if CPU_SHAPE
// Waking threads for each part costs more than they save.
STAGE(all_stages, Workings workings; shrink_frame(c); subtract(c); find_peaks(c); gather(c, &workings))
#else
STAGE(subtract, subtract(c))
STAGE(find_peaks, find_peaks(c))
STAGE(gather, TEAM Workings workings; gather(c, &workings))
#endif
STAGE(draw_mask, draw_mask(c))
STAGE(blend, blend(c))
STAGE(fill_ring, fill_ring(c))
STAGE(store, store(c))
STAGE(estimate, estimate(c))
