//! The values of number, character and string tokens.

/// Why a literal's spelling has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LiteralError {
    #[error("`{0}` is not a valid number")]
    MalformedNumber(String),
    #[error("the integer `{0}` does not fit in 64 bits")]
    TooLarge(String),
    #[error("this literal has a malformed escape sequence")]
    MalformedEscape,
    #[error("a character literal cannot be empty")]
    EmptyCharacter,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Number<'a> {
    Integer(Integer),
    /// `digits` has no separators or suffix, and may be hexadecimal.
    Float {
        digits: String,
        suffix: FloatSuffix,
    },
    /// A number with a suffix such as `_km`; `digits` is a valid number by itself.
    UserDefined {
        digits: &'a str,
        suffix: &'a str,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub value: u64,
    /// A decimal literal without `u` never takes an unsigned type; the other bases may.
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// How many `l`s the suffix has.
    pub longs: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Float,
    LongDouble,
    Half,
    BFloat,
}

pub fn parse_number(spelling: &str) -> Result<Number<'_>, LiteralError> {
    if let Some(suffix_start) = spelling.find('_') {
        let (digits, suffix) = spelling.split_at(suffix_start);
        return parse_number(digits).map(|_| Number::UserDefined { digits, suffix });
    }
    let mut text = spelling.to_ascii_lowercase();
    text.retain(|character| character != '\'');
    let exponent_mark = if text.starts_with("0x") { 'p' } else { 'e' };
    let number = if text.contains(['.', exponent_mark]) {
        parse_float(text, exponent_mark)
    } else {
        parse_integer(&text, spelling)?.map(Number::Integer)
    };
    number.ok_or_else(|| LiteralError::MalformedNumber(spelling.to_owned()))
}

fn parse_integer(text: &str, spelling: &str) -> Result<Option<Integer>, LiteralError> {
    let (radix, text) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let digit_count = text
        .find(|character: char| !character.is_digit(radix))
        .unwrap_or(text.len());
    let (is_unsigned, longs) = match &text[digit_count..] {
        _ if digit_count == 0 => return Ok(None),
        "" => (false, 0),
        "u" => (true, 0),
        "l" => (false, 1),
        "ul" | "lu" => (true, 1),
        "ll" | "i64" => (false, 2),
        "ull" | "llu" | "ui64" => (true, 2),
        _ => return Ok(None),
    };
    let value = u64::from_str_radix(&text[..digit_count], radix)
        .map_err(|_| LiteralError::TooLarge(spelling.to_owned()))?;
    Ok(Some(Integer {
        value,
        is_decimal: radix == 10,
        is_unsigned,
        longs,
    }))
}

fn parse_float(mut text: String, exponent_mark: char) -> Option<Number<'static>> {
    let (radix, unprefixed) = text
        .strip_prefix("0x")
        .map_or((10, &*text), |rest| (16, rest));
    let after_mantissa = unprefixed
        .trim_start_matches(|character: char| character.is_digit(radix) || character == '.');
    let mantissa = &unprefixed[..unprefixed.len() - after_mantissa.len()];
    let suffix_text = match after_mantissa.strip_prefix(exponent_mark) {
        Some(exponent) => {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            Some(digits.trim_start_matches(|character: char| character.is_ascii_digit()))
                .filter(|rest| *rest != digits)?
        }
        None if radix == 16 => return None,
        None => after_mantissa,
    };
    let suffix = match suffix_text {
        _ if mantissa.matches('.').count() > 1 || matches!(mantissa, "" | ".") => return None,
        "" | "f64" => FloatSuffix::None,
        "f" | "f32" => FloatSuffix::Float,
        "l" => FloatSuffix::LongDouble,
        "f16" => FloatSuffix::Half,
        "bf16" => FloatSuffix::BFloat,
        _ => return None,
    };
    text.truncate(text.len() - suffix_text.len());
    Some(Number::Float {
        digits: text,
        suffix,
    })
}

/// The prefix of a character or string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Ordinary,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

/// The code units of a literal, with no terminator: bytes for the two narrow encodings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub encoding: Encoding,
    pub units: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Character {
    pub encoding: Encoding,
    /// Not sign-extended: `'\xff'` is 255.
    pub value: u32,
    /// A literal such as `'ab'`, whose type is `int`.
    pub is_multicharacter: bool,
}

pub fn parse_character(spelling: &str) -> Result<Character, LiteralError> {
    let Text { encoding, units } = parse_string(spelling)?;
    if units.is_empty() {
        return Err(LiteralError::EmptyCharacter);
    }
    let value = units.iter().fold(0, |value, unit| value << 8 | unit);
    Ok(Character {
        encoding,
        value,
        is_multicharacter: units.len() > 1,
    })
}

pub fn parse_string(spelling: &str) -> Result<Text, LiteralError> {
    let open = spelling
        .find(['"', '\''])
        .ok_or(LiteralError::MalformedEscape)?;
    let (prefix, body) = (&spelling[..open], &spelling[open + 1..spelling.len() - 1]);
    let encoding = match prefix.trim_end_matches('R') {
        "u8" => Encoding::Utf8,
        "u" => Encoding::Utf16,
        "U" => Encoding::Utf32,
        "L" => Encoding::Wide,
        _ => Encoding::Ordinary,
    };
    let mut text = Text {
        encoding,
        units: Vec::with_capacity(body.len()),
    };
    if prefix.ends_with('R') {
        let delimiter = body.find('(').map_or(0, |parenthesis| parenthesis + 1);
        body[delimiter..body.len() - delimiter]
            .chars()
            .for_each(|character| text.push(character));
        return Ok(text);
    }
    let mut rest = body;
    while let Some((plain, escape)) = rest.split_once('\\') {
        plain.chars().for_each(|character| text.push(character));
        rest = text
            .push_escape(escape)
            .ok_or(LiteralError::MalformedEscape)?;
    }
    rest.chars().for_each(|character| text.push(character));
    Ok(text)
}

impl Text {
    fn push(&mut self, character: char) {
        match self.encoding {
            Encoding::Ordinary | Encoding::Utf8 => {
                self.units
                    .extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from));
            }
            Encoding::Utf16 => {
                self.units.extend(
                    character
                        .encode_utf16(&mut [0; 2])
                        .iter()
                        .map(|&unit| u32::from(unit)),
                );
            }
            Encoding::Utf32 | Encoding::Wide => self.units.push(character.into()),
        }
    }

    /// Decodes the escape that starts `escape`, just after its backslash, and returns what follows.
    fn push_escape<'a>(&mut self, escape: &'a str) -> Option<&'a str> {
        let letter = escape.chars().next()?;
        let after_letter = &escape[letter.len_utf8()..];
        let character = match letter {
            '0'..='7' => return self.push_unit(leading_number(escape, 8, 3)?),
            'x' => return self.push_unit(leading_number(after_letter, 16, usize::MAX)?),
            'u' | 'U' => {
                let (value, rest) =
                    leading_number(after_letter, 16, if letter == 'u' { 4 } else { 8 })?;
                self.push(char::from_u32(value)?);
                return Some(rest);
            }
            'a' => '\x07',
            'b' => '\x08',
            'e' | 'E' => '\x1b',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            other => other,
        };
        self.push(character);
        Some(after_letter)
    }

    fn push_unit<'a>(&mut self, (value, rest): (u32, &'a str)) -> Option<&'a str> {
        self.units.push(match self.encoding {
            Encoding::Ordinary | Encoding::Utf8 => value & 0xff,
            Encoding::Utf16 => value & 0xffff,
            Encoding::Utf32 | Encoding::Wide => value,
        });
        Some(rest)
    }
}

fn leading_number(text: &str, radix: u32, max_digits: usize) -> Option<(u32, &str)> {
    let length = text
        .chars()
        .take(max_digits)
        .take_while(|character| character.is_digit(radix))
        .count();
    Some((
        u32::from_str_radix(&text[..length], radix).ok()?,
        &text[length..],
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_keep_their_base_and_suffix() {
        let expected = Integer {
            value: 0xE000,
            is_decimal: false,
            is_unsigned: true,
            longs: 2,
        };
        assert_eq!(parse_number("0xE0'00uLL"), Ok(Number::Integer(expected)));
        assert!(matches!(
            parse_number("089"),
            Err(LiteralError::MalformedNumber(_))
        ));
        assert!(matches!(
            parse_number("18446744073709551616"),
            Err(LiteralError::TooLarge(_))
        ));
    }

    #[test]
    fn floats_lose_only_their_suffix() {
        let float = |digits: &str, suffix| {
            Ok(Number::Float {
                digits: digits.to_owned(),
                suffix,
            })
        };
        assert_eq!(parse_number("1.E-3F"), float("1.e-3", FloatSuffix::Float));
        assert_eq!(parse_number("0x1.fp3"), float("0x1.fp3", FloatSuffix::None));
        for malformed in ["1e", "1.2.3", "0x1.8", "1.0q", "0xp1"] {
            assert!(parse_number(malformed).is_err(), "{malformed}");
        }
    }

    #[test]
    fn escapes_and_encodings_are_decoded() {
        assert_eq!(
            parse_string(r#""\1012\xff\né""#).unwrap().units,
            [65, 50, 255, 10, 0xc3, 0xa9]
        );
        assert_eq!(
            parse_string(r#"u"\U0001F600""#).unwrap().units,
            [0xd83d, 0xde00]
        );
        assert_eq!(parse_string(r#"R"x(\n)x""#).unwrap().units, [92, 110]);
        assert_eq!(parse_character("'ab'").unwrap().value, 0x6162);
    }
}
