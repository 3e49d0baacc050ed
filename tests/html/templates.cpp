/* make_run.py and the tests know the lines of this file. */
template <typename T> T inner(T x)
{
    return x + x;
}

template <typename T> T outer(T x)
{
    return inner(x);
}

int main(int argc, char **)
{
    return outer(argc) + outer(0.5) > 9;
}
