//! Splits LLVM assembly into tokens. It never fails: judging the rest of the language is LLVM's job.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, type or number.
    Word,
    /// A word that a colon follows at once. The colon is a token of its own.
    Label,
    /// `%x`, `@x`, `!x`, `#0`, `$x` or `^0`, quoted or not.
    Name,
    String,
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether this is the given keyword or punctuation.
    pub fn is(&self, text: &str) -> bool {
        self.kind != Kind::Label && self.text == text.as_bytes()
    }

    /// The text of a word, and nothing for any other token.
    pub fn word(&self) -> &'a str {
        if self.kind == Kind::Word { self.str() } else { "" }
    }

    pub fn str(&self) -> &'a str {
        str::from_utf8(self.text).unwrap_or("\u{fffd}")
    }

    pub fn has_sigil(&self, sigil: u8) -> bool {
        self.kind == Kind::Name && self.text[0] == sigil
    }

    /// A name without its sigil, and a name or string without its quotes.
    pub fn content(&self) -> &'a [u8] {
        let text = &self.text[usize::from(self.kind == Kind::Name)..];
        text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(text)
    }

    /// How to call the token in a message.
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::End => "the end of the file".to_owned(),
            _ => format!("`{}`", self.text[..self.text.len().min(60)].escape_ascii()),
        }
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    source: &'a [u8],
    position: usize,
    lookahead: Token<'a>,
    /// Where the last token that was taken ends.
    pub taken: usize,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'$' | b'\\')
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let mut lexer = Self {
            source,
            position: 0,
            lookahead: Token { kind: Kind::End, text: b"", start: 0 },
            taken: 0,
        };
        lexer.bump();
        lexer
    }

    pub fn peek(&self) -> Token<'a> {
        self.lookahead
    }

    pub fn bump(&mut self) -> Token<'a> {
        let next = self.scan();
        self.taken = self.lookahead.end();
        std::mem::replace(&mut self.lookahead, next)
    }

    /// Takes the next token if it is the given keyword or punctuation.
    pub fn accept(&mut self, text: &str) -> bool {
        self.lookahead.is(text) && self.bump().kind != Kind::End
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.position +=
            self.source[self.position..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_string(&mut self) {
        self.position += 1;
        self.skip_while(|byte| byte != b'"');
        self.position = self.source.len().min(self.position + 1);
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace() || byte == 0);
            match &self.source[self.position..] {
                [b';', ..] => self.skip_while(|byte| byte != b'\n' && byte != b'\r'),
                [b'/', b'*', rest @ ..] => {
                    self.position += 2 + rest
                        .windows(2)
                        .position(|pair| pair == b"*/")
                        .map_or(rest.len(), |at| at + 2);
                }
                _ => return,
            }
        }
    }

    fn scan(&mut self) -> Token<'a> {
        self.skip_blanks_and_comments();
        let start = self.position;
        let kind = match self.source[start..] {
            [] => Kind::End,
            [b'"', ..] => {
                self.skip_string();
                Kind::String
            }
            [b'%' | b'@' | b'$' | b'!', b'"', ..] => {
                self.position += 1;
                self.skip_string();
                Kind::Name
            }
            [b'%' | b'@' | b'$' | b'!' | b'#' | b'^', next, ..] if is_word_byte(next) => {
                self.position += 1;
                self.skip_while(is_word_byte);
                Kind::Name
            }
            [first, ..] if is_word_byte(first) => {
                self.skip_while(is_word_byte);
                if self.source.get(self.position) == Some(&b':') { Kind::Label } else { Kind::Word }
            }
            _ => {
                self.position += 1;
                Kind::Punctuation
            }
        };
        Token { kind, text: &self.source[start..self.position], start }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        Some(self.bump()).filter(|token| token.kind != Kind::End)
    }
}
