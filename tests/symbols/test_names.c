#include "base/array.h"
#include "symbols/demangle.h"
#include "symbols/origin.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

START_TEST(a_librarys_files_are_told_from_the_users)
{
    static const struct {
        const char *file;
        bool is_library;
    } cases[] = {
        {"/home/ann/app/src/solve.cpp", false},
        {"/home/ann/app/include/mesh.h", false},
        {"/home/ann/app/build/../include/mesh.h", false},
        {"/usr/include/eigen3/Eigen/src/Core/Redux.h", true},
        {"/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/vector", true},
        {"/home/ann/spack/kokkos-4.1/include/Kokkos_View.hpp", true},
        {"/home/ann/ap/include/mesh.h", true},
        {"/rustc/90c541806f23a127002de5b4038be731ba1458ca/library/core/src/iter/range.rs", true},
        {"/usr/lib/go-1.19/src/sort/sort.go", true},
        {"../../..", false},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        ck_assert_msg(origin_is_library(cases[i].file, "/home/ann/app/build/../src/solve.cpp") ==
                          cases[i].is_library,
                      "%s", cases[i].file);
}
END_TEST

START_TEST(go_names_lose_their_escapes_and_nothing_else)
{
    static const char *const cases[][2] = {
        {"gopkg.in/yaml%2ev2.(*parser).parse", "gopkg.in/yaml.v2.(*parser).parse"},
        {"main.cold", "main.cold"},
        {"main.part.func1", "main.part.func1"},
        {"a%00b%2", "a%00b%2"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char *name = demangle_go(cases[i][0]);
        ck_assert_str_eq(name, cases[i][1]);
        free(name);
    }
}
END_TEST

START_TEST(a_short_name_has_no_types)
{
    static const char *const cases[][2] = {
        {"int ns::Grid<double>::at<3>(long) const", "ns::Grid::at"},
        {"double const& std::max<double>(double const&, double const&)", "std::max"},
        {"std::vector<int, std::allocator<int> >::operator[](unsigned long)",
         "std::vector::operator[]"},
        {"bool ns::operator< <int>(ns::A<int>, ns::A<int>)", "ns::operator<"},
        {"bool ns::operator!=<int>(ns::A<int>, ns::A<int>)", "ns::operator!="},
        {"Pointer<int>::operator->() const &&", "Pointer::operator->"},
        {"Flag::operator bool() const", "Flag::operator bool"},
        {"solve(int)::{lambda(long)#1}::operator()(long) const", "solve::{lambda#1}::operator()"},
        {"(anonymous namespace)::step(int)", "step"},
        {"void ns::(anonymous namespace)::step<1>(void (*)(int))", "ns::step"},
        {"odd<(1)>(2)>(int)", "odd<(1)>(2)>(int)"},
        {"operator() at a.cpp:3", "operator() at a.cpp:3"},
        {"main.(*Mesh).relax", "main.(*Mesh).relax"},
        {"grid::Mesh<T>::relax", "grid::Mesh<T>::relax"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char *name = strdup(cases[i][0]);
        demangle_shorten(name);
        ck_assert_str_eq(name, cases[i][1]);
        free(name);
    }
}
END_TEST

START_TEST(no_text_grows_or_vanishes_by_being_shortened)
{
    static const char *const pieces[] = {"operator", "<", ">", "(", ")", " ", "::", "a", "-", "&"};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[128] = "", *end = text;
        for (int count = 1 + (int)unit_random(&seed, 10); count > 0; count--)
            end = stpcpy(end, pieces[unit_random(&seed, ARRAY_LENGTH(pieces))]);
        char *name = strdup(text);
        demangle_shorten(name);
        if (!*name || strlen(name) > strlen(text))
            ck_abort_msg("'%s' became '%s'", text, name);
        free(name);
    }
}
END_TEST

UNIT_SUITE("names", a_short_name_has_no_types, no_text_grows_or_vanishes_by_being_shortened,
           a_librarys_files_are_told_from_the_users, go_names_lose_their_escapes_and_nothing_else)
