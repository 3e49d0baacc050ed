/* GCC gives the branch of this OpenMP loop a line of the routine that is inlined last. */
enum { N = 4000 };
double x[N][8], y[N][8];

static inline void add_up(double *to, const double *from)
{
    for (int j = 0; j < 8; j++)
        to[j] = to[j] * 0.5 + from[j];
}

int main(void)
{
    for (int round = 0; round < 1500; round++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++) { /* main */
            double scaled[8];
            for (int j = 0; j < 8; j++)
                scaled[j] = x[i][j] * 3 + x[N - 1 - i][7 - j];
            add_up(y[i], scaled);
        }
    }
    return y[0][0] != 0;
}
