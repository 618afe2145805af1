int AH_MAIN(int argc, char **argv);

int main(int argc, char **argv) { return AH_MAIN(argc, argv); }
