# A Brook+ program's build, as it was written for the old SDK.
BRCC = $(BROOKROOT)/sdk/bin/brcc
CXXFLAGS = -O2 -I$(BROOKROOT)/sdk/include
LDFLAGS = -L$(BROOKROOT)/sdk/lib -Wl,-rpath,$(BROOKROOT)/sdk/lib
OBJECTS = main.o brookgenfiles/diffuse.o

heat: $(OBJECTS)
	$(CXX) $(OBJECTS) $(LDFLAGS) -lbrook -o $@

main.o: brookgenfiles/diffuse.cpp

brookgenfiles/%.cpp: %.br
	mkdir -p brookgenfiles
	$(BRCC) -o brookgenfiles/$* $<
