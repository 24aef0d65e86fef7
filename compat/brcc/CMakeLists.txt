rebrook_add_program(brcc main.cpp)
rebrook_link(bin/brcc_d brcc)
