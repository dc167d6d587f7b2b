// Only for the benchmark: the usual first attempt. BGR comes in, and a mask of floats goes out.

__kernel void subtract_and_threshold(__global const uchar *frame, __global const uchar *background,
                                     __global float *mask) {
    const size_t i = get_global_id(0);
    const float3 change = convert_float3(vload3(i, frame)) - convert_float3(vload3(i, background));
    mask[i] = dot(change, (float3)(0.114f, 0.587f, 0.299f)) > 20.0f ? 1.0f : 0.0f;
}
