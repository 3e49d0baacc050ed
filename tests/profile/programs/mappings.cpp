// TAU.h from C++, in the style of older programs: no other header, and few semicolons.
#include <Profile/Profiler.h>

int size; // std::size must not be in sight

TAU_REGISTER_EVENT(sizes, "sizes")
TAU_GLOBAL_PHASE_EXTERNAL(whole)

template <class T> struct Grid {
    vector<T> cells;
    TAU_MAPPING_OBJECT(timer)

    void sweep()
    {
        TAU_TYPE_STRING(type, TAU_CT(*this) + " (void)")
        TAU_MAPPING_LINK(timer, (TauGroup_t)this)
        TAU_MAPPING_PROFILE(timer)
        TAU_PROFILE(string("sweep"), type, TAU_FIELD)
        TAU_PROFILE_SET_GROUP_NAME("GRID")
        TAU_EVENT(sizes, 4)
    }
};

int main()
{
    Grid<int> mapped, other;
    TAU_GLOBAL_PHASE_START(whole)
    TAU_MAPPING_CREATE("mapped grid", "", (TauGroup_t)&mapped, "GRIDS", 0)
    for (int i = 0; i < 2; i++) {
        TAU_DYNAMIC_PROFILE("round", "", TAU_USER)
        TAU_PROFILE_CREATE_DYNAMIC_AUTO(part, "part", "", TAU_USER)
        TAU_PROFILE_START(part)
        mapped.sweep();
        other.sweep();
        TAU_PROFILE_STOP(part)
        TAU_MAPPING(size += 2, TAU_USER4)
    }
    TAU_MAPPING_OBJECT(found)
    TAU_MAPPING_LINK(found, TAU_USER4)
    TAU_MAPPING_PROFILE_TIMER(again, found, 0)
    TAU_MAPPING_PROFILE_START(again, 0)
    TAU_PROFILE_STMT(size += 10)
    TAU_MAPPING_PROFILE_STOP(0)
    TAU_GLOBAL_PHASE_STOP(whole)
    return size;
}

TAU_GLOBAL_PHASE(whole, "whole", "", TAU_USER)
