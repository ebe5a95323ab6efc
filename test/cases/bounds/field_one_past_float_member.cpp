// An index one past a member array of floats, inside a larger global, must be reported.
// expect: intra-object-overflow
// twin: 280 + argc -> 279 + argc
// flags: -fscc-fields
struct Wheel {
  float angles[280];
};
struct Engine {
  int teeth;
  Wheel wheel;
  float speed;
} engine;
__attribute__((noinline)) static void place_teeth(Wheel *wheel, int teeth) {
  for (int i = 0; i < teeth; i++)
    wheel->angles[i] = i * 1.5f; // BUG
}
int main(int argc, char **) {
  Wheel *volatile wheel = &engine.wheel;
  place_teeth(wheel, 280 + argc);
}
