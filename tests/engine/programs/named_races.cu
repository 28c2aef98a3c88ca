// One race for each way of declaring shared memory. Thread 0 writes, and thread 32 uses the place.
__device__ float result;

#define HAND_OVER(place)            \
    if (threadIdx.x == 0) {         \
        (place) = 1;                \
    } else if (threadIdx.x == 32) { \
        result = (place);           \
    }

__global__ void two_dimensions() {
    __shared__ double tile[4][17];
    HAND_OVER(tile[2][5])
}

__global__ void through_an_alias() {
    using Row = volatile char[3];
    __shared__ Row rows[2];
    HAND_OVER(rows[1][2])
}

__global__ void structures() {
    __shared__ float3 points[8];
    HAND_OVER(points[3].z)
}

__global__ void scalar() {
    __shared__ int total;
    HAND_OVER(total)
}

__global__ void unknown_length() {
    extern __shared__ float values[];
    HAND_OVER(values[7])
}

__global__ void several_elements() {
    __shared__ __align__(16) float values[8];
    if (threadIdx.x == 0) {
        values[6] = 1;
    } else if (threadIdx.x == 32) {
        reinterpret_cast<double*>(values)[3] = 2;
    }
}

int main() {
    for (auto* kernel :
         {two_dimensions, through_an_alias, structures, scalar, unknown_length, several_elements}) {
        kernel<<<1, 64, 32>>>();
    }
    return cudaDeviceSynchronize();
}
