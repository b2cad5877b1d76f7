// R looks for R_init_cogchoice. Calling Rust from it also keeps the static library linked in.

void register_extendr_panic_hook(void);
void R_init_cogchoice_extendr(void *dll);

void R_init_cogchoice(void *dll) {
    register_extendr_panic_hook();
    R_init_cogchoice_extendr(dll);
}
