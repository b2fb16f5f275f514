// A factory whose constructor may throw, with a cleanup on each side of it.

#include <stdio.h>

struct Note {
  const char *Text;
  ~Note() { puts(Text); }
};

struct Shape {
  explicit Shape(int Sides) : Sides(Sides) {
    if (Sides < 3)
      throw Sides;
  }
  int Sides;
};

template <typename T> T *create(int Sides) { return new T(Sides); }

extern "C" Shape *shape_new(int Sides) {
  Note Inside{"leaves the factory"};
  return create<Shape>(Sides);
}

int main() {
  Shape *Square = shape_new(4);
  printf("%d\n", Square->Sides);
  delete Square;
  try {
    Note Outside{"leaves the caller"};
    delete shape_new(2);
  } catch (int Sides) {
    printf("caught %d\n", Sides);
  }
  puts("done");
}
